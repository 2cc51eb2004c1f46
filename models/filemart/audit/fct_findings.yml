models:
  - name: fct_findings
    description: >
      One row per thing that deserves a look, in any area. A finding goes away with its cause.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [finding_number]}}
    columns:
      - name: area
        data_type: varchar
        description: The area that found it.
      - name: kind
        data_type: varchar
        description: What sort of finding it is, such as no_rows. Each __findings model lists its kinds.
      - name: load_id
        data_type: bigint
        description: The load that it is about; null if it is about a seed or several files.
      - name: file_name
        data_type: varchar
        description: That load's file.
      - name: detail
        data_type: varchar
        description: What was found, and what the marts leave out because of it.
      - name: advice
        data_type: varchar
        description: The next step.
      - name: finding_number
        data_type: bigint
        description: Its place in the present list, which changes as findings come and go.
