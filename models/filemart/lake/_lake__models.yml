models:
  - name: stg_lake__entries
    description: One row per ledger entry, with the position at which its load last changed.
  - name: stg_lake__loads
    description: One row per load, in its present state.
  - name: stg_lake__reads
    description: One row per read of a file whose rows count, or once did.
  - name: stg_lake__files
    description: One row per read of a file whose order matters, and whose rows count or once did.

unit_tests:
  - name: later_load_of_a_date_and_part_replaces_unless_it_is_withdrawn
    model: stg_lake__files
    given:
      - input: source('loaders', 'files')
        format: csv
        rows: |
          read_id,table_part,write_mode,dated_at
          a,east,snapshot,2024-06-03 00:00:00
          b,east,snapshot,2024-06-03 00:00:00
          c,east,snapshot,2024-06-01 00:00:00
          d,east,snapshot,2024-06-01 00:00:00
          e,west,snapshot,2024-06-01 00:00:00
      - input: ref('stg_lake__reads')
        format: csv
        rows: |
          area,read_id,load_id,is_live
          stock,a,1,1
          stock,b,2,1
          stock,c,3,1
          stock,d,4,0
          stock,e,5,1
    expect:
      rows:
        - {load_id: 1, stands: 0}
        - {load_id: 2, stands: 1}
        - {load_id: 3, stands: 1}
        - {load_id: 4, stands: 0}
        - {load_id: 5, stands: 1}
