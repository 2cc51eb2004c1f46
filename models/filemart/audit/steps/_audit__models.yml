models:
  - name: int_audit__duplicate_changes
    description: One row per entry of a duplicate, with the position at which it must be judged again.
  - name: int_audit__outdated_duplicates
    description: One row per duplicate of a file that another had corrected before the duplicate came.
  - name: int_audit__findings
    description: |
      One row per finding about a file as a whole, in any area.

      - `no_rows`: it is empty.
      - `rows_unaccounted`: its loaded and rejected rows do not add up to its records.
      - `reload_failed`: it could not be read again, so its earlier rows count.
      - `not_read_again`: its source was edited, but its original is no longer kept.
      - `old_file_again`: it is a duplicate of a file that a later one had corrected.
      - `missed_delivery`: no file came by the time that a source's `expect` gives.
  - name: int_sources__findings
    description: >
      One row per finding about a user's sources: what a loader noted in a file, old_snapshot_again
      (an old snapshot was the last to arrive, and so changed nothing), and no_source (the project no
      longer has a source with loaded files, and it was not retired after the last of them).

unit_tests:
  - name: empty_miscounted_or_unreadable_file_is_a_finding_while_loaded
    model: int_audit__findings
    given:
      - input: ref('stg_lake__loads')
        rows:
          - {load_id: 1, status: loaded, rows_loaded: 0, rows_rejected: 0, rows_stored: 0}
          - {load_id: 2, status: withdrawn, rows_loaded: 0, rows_rejected: 0, rows_stored: 0, reason: x}
          - {load_id: 3, status: loaded, rows_loaded: 4, rows_rejected: 0}
          - {load_id: 4, status: loaded, rows_read: 5, rows_loaded: 4, rows_rejected: 1}
          - {load_id: 5, status: loaded, rows_read: 6, rows_loaded: 4, rows_rejected: 1}
          - {load_id: 6, status: loaded, rows_read: 6, rows_loaded: 0, rows_rejected: 0}
          - {load_id: 7, status: loaded, rows_loaded: 4, rows_rejected: 0, reason: x}
      - input: ref('int_audit__outdated_duplicates')
        rows: []
      - input: ref('stg_lake__entries')
        rows: []
    expect:
      rows:
        - {load_id: 1, kind: no_rows}
        - {load_id: 5, kind: rows_unaccounted}
        - {load_id: 6, kind: rows_unaccounted}
        - {load_id: 7, kind: reload_failed}

  - name: source_is_late_while_its_last_note_has_a_missed_time
    model: int_audit__findings
    given:
      - input: ref('stg_lake__loads')
        rows: []
      - input: ref('int_audit__outdated_duplicates')
        rows: []
      - input: ref('stg_lake__entries')
        rows:
          - {ledger_position: 1, status: clock, folder: orders, reason: Monday}
          - {ledger_position: 2, status: clock, folder: stock, reason: Monday}
          - {ledger_position: 3, status: clock, folder: orders}
          - {ledger_position: 4, status: quarantined, folder: stock, reason: x}
    expect:
      rows:
        - {area: stock, kind: missed_delivery}
