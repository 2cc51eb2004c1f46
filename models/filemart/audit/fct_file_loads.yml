models:
  - name: fct_file_loads
    description: >
      One row per file that has arrived, in its present state. Each member of a zip is a file.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [load_id]}}
    columns:
      - name: load_id
        data_type: bigint
        description: '{{ doc("load_id") }}'
      - name: area
        data_type: varchar
        description: The area whose folder the file landed in.
      - name: folder
        data_type: varchar
        description: Its folder below the area's, such as an outing; empty if it had none.
      - name: file_name
        data_type: varchar
        description: Its name; for a member of a zip, the zip's name and the path inside.
      - name: status
        data_type: varchar
        description: >
          loaded (its rows count), duplicate (another load has the same content), quarantined (it
          cannot be read), not_read (the area has no use for it), withdrawn or purged.
      - name: rows_read
        data_type: bigint
        description: >
          Rows or records in the file, counted before any was judged. Where its reader gave no
          count, loaded plus rejected. 0 if not read.
      - name: rows_loaded
        data_type: bigint
        description: Rows that were loaded. Those of a withdrawn file no longer count.
      - name: rows_rejected
        data_type: bigint
        description: Rows that were rejected; fct_rejected_rows has each of them.
      - name: rows_skipped
        data_type: bigint
        description: >
          Lines of a table that are neither its header nor among rows_read: titles, and what a
          setting such as skip leaves out. Null if the file was not read, or read by release 0.2.0.
      - name: reason
        data_type: varchar
        description: Why the file does not count, or could not be read again, and what to do about it.
      - name: sha256
        data_type: varchar
        description: SHA-256 of its unpacked content.
      - name: original_path
        data_type: varchar
        description: Where the file or its zip is kept, below archive/ or quarantine/.
      - name: loaded_at
        data_type: timestamp
        description: When it first arrived, UTC.
      - name: purged_at
        data_type: timestamp
        description: When its data was erased, UTC; null if it was not.
      - name: rows_erased
        data_type: bigint
        description: Those of rows_loaded that `filemart erase` took out, or kept from coming again.
      - name: erased_at
        data_type: timestamp
        description: When rows were last erased from it, UTC; null if it held nothing that was erased.

unit_tests:
  - name: rows_read_are_the_readers_count_or_else_loaded_plus_rejected
    model: fct_file_loads
    given:
      - input: ref('stg_lake__loads')
        rows:
          - {load_id: 1, rows_loaded: 7, rows_rejected: 2}
          - {load_id: 2, rows_read: 10, rows_loaded: 7, rows_rejected: 2}
      - input: ref('stg_lake__entries')
        rows: []
    expect:
      rows:
        - {load_id: 1, rows_read: 9}
        - {load_id: 2, rows_read: 10}
  - name: a_purge_keeps_its_time_when_its_source_is_renamed
    model: fct_file_loads
    given:
      - input: ref('stg_lake__loads')
        rows: [{load_id: 1}, {load_id: 2}]
      - input: ref('stg_lake__entries')
        rows:
          - {load_id: 1, status: loaded, recorded_at: "2024-06-01 00:00:00"}
          - {load_id: 1, status: purged, recorded_at: "2024-06-02 00:00:00"}
          - {load_id: 1, status: purged, recorded_at: "2024-06-03 00:00:00"}
          - {load_id: 2, status: loaded, recorded_at: "2024-06-01 00:00:00"}
    expect:
      rows:
        - {load_id: 1, purged_at: "2024-06-02 00:00:00"}
        - {load_id: 2, purged_at: null}
