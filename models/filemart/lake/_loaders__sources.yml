sources:
  - name: loaders
    description: What loaders note about whole files of a user's sources.
    schema: raw
    tables:
      - name: files
        identifier: loaders_files
        description: One row per read of a file of a source in the mode merge, replace or snapshot.
        columns:
          - {name: read_id, data_type: varchar, description: The read of the file.}
          - {name: line_number, data_type: bigint, description: Always 0.}
          - {name: write_mode, data_type: varchar, description: Its source's mode.}
          - {name: dated_at, data_type: timestamp, description: The date in its name.}
          - {name: table_part, data_type: varchar, description: "The period that its path names or, where rows name the periods, its path."}

      - name: findings
        identifier: loaders_findings
        description: One row per read of a file and thing in it that deserves a look.
        columns:
          - {name: read_id, data_type: varchar, description: The read of the file.}
          - {name: line_number, data_type: bigint, description: Always 0.}
          - {name: kind, data_type: varchar, description: "new_column, sheet_not_read, totals_differ, repeated_hour or repeated_key."}
          - {name: detail, data_type: varchar, description: What was found.}
          - {name: advice, data_type: varchar, description: The next step.}
