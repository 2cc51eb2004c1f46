models:
  - name: stg_loaders__files
    description: One row per read of a file whose order matters, and whose rows count or once did.
  - name: stg_loaders__snapshots
    description: One row per snapshot that stands, with its neighbours in time.
  - name: stg_loaders__snapshot_changes
    description: The ledger positions at which a snapshot, or one that it is compared with, changed.

unit_tests:
  - name: later_load_of_a_date_and_part_replaces_the_earlier_and_a_late_date_falls_into_place
    model: stg_loaders__snapshots
    given:
      - input: ref('stg_loaders__files')
        format: csv
        rows: |
          area,table_part,write_mode,is_live,arrival_order,load_id,sort_date
          stock,east,snapshot,1,0,1,2024-06-03 00:00:00
          stock,east,snapshot,1,0,2,2024-06-03 00:00:00
          stock,east,snapshot,1,0,3,2024-06-01 00:00:00
          stock,east,snapshot,0,0,4,2024-06-02 00:00:00
          stock,west,snapshot,1,0,5,2024-06-01 00:00:00
    expect:
      rows:
        - {load_id: 3, next_load_id: 2}
        - {load_id: 2, next_load_id: null}
        - {load_id: 5, next_load_id: null}
