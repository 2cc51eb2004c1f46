snapshots:
  - name: snap_wells
    description: One row per version of a well's header, from the build that first saw it.
    relation: ref('dim_wells')
    config:
      unique_key: well_uid
      strategy: check
      check_cols: all
      hard_deletes: invalidate

  - name: snap_wellbores
    description: One row per version of a wellbore's header, from the build that first saw it.
    relation: ref('int_drilling__wellbores')
    config:
      unique_key: wellbore_key
      strategy: check
      check_cols: all
      hard_deletes: invalidate
