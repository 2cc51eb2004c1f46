models:
  - name: fct_rejected_rows
    description: One row per line or record that was rejected from a file that is loaded.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [load_id, reject_number]}}
    columns:
      - name: load_id
        data_type: bigint
        description: '{{ doc("load_id") }}'
      - name: reject_number
        data_type: bigint
        description: Its place among the file's rejects, from 1.
      - name: area
        data_type: varchar
        description: The area whose folder the file landed in.
      - name: folder
        data_type: varchar
        description: The file's folder below the area's; empty if it had none.
      - name: file_name
        data_type: varchar
        description: The file's name; for a member of a zip, the zip's name and the path inside.
      - name: line_number
        data_type: bigint
        description: '{{ doc("line_number") }}'
      - name: reason
        data_type: varchar
        description: What is wrong with the row.
      - name: raw_text
        data_type: varchar
        description: >
          The row's text. If its file has an undeclared column, only the declared ones as JSON, or
          nothing if the line could not be split.

unit_tests:
  - name: rejects_that_share_a_line_are_all_kept
    model: fct_rejected_rows
    overrides:
      macros: {sources_that_ignore: "''"}
    given:
      - input: source('lake', 'rejects')
        rows:
          - {read_id: r, line_number: 4, reason: a, raw_text: x}
          - {read_id: r, line_number: 4, reason: b, raw_text: y}
      - input: source('loaders', 'findings')
        rows: []
      - input: ref('stg_lake__loads')
        rows:
          - {load_id: 1, read_id: r, status: loaded, file_name: log.xml}
    expect:
      rows:
        - {file_name: log.xml, reject_number: 1, reason: a}
        - {file_name: log.xml, reject_number: 2, reason: b}
