sources:
  - name: lake
    description: What the loaders record about their own work.
    schema: raw
    tables:
      - name: ledger
        identifier: lake_ledger
        description: >
          One row each time something happened to a load: it was read, read again, withdrawn or
          purged. A load's last entry is its state. An entry with load_id 0 is no load.
        columns:
          - name: ledger_position
            data_type: bigint
            description: Sequence number of the commit that holds the entry.
          - name: commit_id
            data_type: bigint
            description: Random id of that commit, which tells one lake's history from another's.
          - name: load_id
            data_type: bigint
            description: '{{ doc("load_id") }}'
          - name: read_id
            data_type: varchar
            description: '{{ doc("read_id") }}'
          - name: area
            data_type: varchar
            description: The area whose folder the file landed in.
          - name: folder
            data_type: varchar
            description: Its folder below the area's; empty if it had none.
          - name: file_name
            data_type: varchar
            description: Its name; for a member of a zip, the zip's name and the path inside.
          - name: file_key
            data_type: varchar
            description: SHA-256 of its content, its area and whatever its path adds to its rows.
          - name: original_path
            data_type: varchar
            description: Where the file or its zip is kept, below archive/ or quarantine/.
          - name: drop_id
            data_type: varchar
            description: Which file of the landing zone it was, down to its version.
          - name: status
            data_type: varchar
            description: >
              One of loaded, duplicate, quarantined, not_read, withdrawn and purged. Where it is no
              load: clock (a run noted the time), dropped (rows left the lake), erased (rows or columns
              of its source were erased), concealed (its source's drop and hash changed), expired (an
              original was deleted for its age) or retired (its source was removed on purpose).
          - name: reason
            data_type: varchar
            description: Why the file is not loaded, or why a loaded one could not be read again.
          - name: rows_loaded
            data_type: bigint
            description: Rows or records of the file that were loaded.
          - name: rows_rejected
            data_type: bigint
            description: Rows or records of the file that were rejected.
          - name: rows_stored
            data_type: bigint
            description: Raw rows that the loaded ones became.
          - name: column_names
            data_type: varchar
            description: The raw columns that the file has, each between commas.
          - name: loaded_at
            data_type: timestamp
            description: When the file first arrived, UTC.
          - name: recorded_at
            data_type: timestamp
            description: When the entry was made, UTC. This and those below are null in format 1.
          - name: settings
            data_type: varchar
            description: The settings that the file was read with, as a JSON object.
          - name: rows_read
            data_type: bigint
            description: Its records, counted before any was judged; null if its reader gave no count.
          - name: declared_columns
            data_type: varchar
            description: The raw columns that were declared when it was read, each between commas.
          - name: facts
            data_type: varchar
            description: What its reader noted of it, to compare with other files, as JSON.
          - name: dropped_up_to
            data_type: bigint
            description: For a drop, the position up to which rows that ceased to count may be gone.
          - name: series_id
            data_type: bigint
            description: >
              In the mode append, the first load of the file that this one is a version of. Of the
              loads that share it, only the last counts. It is null before format 3.
          - name: rows_skipped
            data_type: bigint
            description: Lines that were left out as no records. It is null before format 3.
          - name: rows_erased
            data_type: bigint
            description: Its rows that were erased. Null unless the file held something that was.

      - name: rejects
        identifier: lake_rejects
        description: One row per line or record that could not be loaded.
        columns:
          - name: read_id
            data_type: varchar
            description: '{{ doc("read_id") }}'
          - name: line_number
            data_type: bigint
            description: '{{ doc("line_number") }}'
          - name: reason
            data_type: varchar
            description: What is wrong with it.
          - name: raw_text
            data_type: varchar
            description: Its text, as the file has it, or only its declared columns if the file has others.
          - name: is_screened
            data_type: integer
            description: 1 if undeclared columns were kept out of its text. Null in rows of release 0.2.0.
