models:
  - name: agg_wellbore_days
    description: >
      One row per wellbore and UTC day on which a log by time has a depth or a rate of penetration,
      or that a daily report tells of. The seed drilling_mnemonics says which curves those are.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [wellbore_key, drilling_date]}}
    columns:
      - name: wellbore_key
        data_type: varchar
        description: Joins to dim_wellbores. The well's and the wellbore's uids, or a UUID alone.
      - name: drilling_date
        data_type: date
        description: The day, UTC.
      - name: well_uid
        data_type: varchar
        description: The well's uid, in lower case.
      - name: wellbore_uid
        data_type: varchar
        description: The wellbore's uid, in lower case; unique only within its well.
      - name: well_name
        data_type: varchar
        description: Name of the well.
      - name: wellbore_name
        data_type: varchar
        description: Name of the wellbore.
      - name: depth_reached_m
        data_type: double
        description: >
          Greatest depth of the hole up to the end of the day, in metres, wrong readings aside. On
          a day with no hole depth a daily report's depth stands in, or else the bit's.
      - name: metres_made
        data_type: double
        description: >
          The day's gain in depth reached, less any that came faster than a rig drills. Null on a day
          with no depth that can be believed, and until a hole depth, a rate of penetration or the
          seed drilling_known_depths has shown where the bottom is. On a day that no log measured,
          it is the distance that the daily report states.
      - name: avg_rop_m_per_h
        data_type: double
        description: Mean of the day's rates of penetration above 0 and under 1,000, in metres an hour.

unit_tests:
  - name: hole_never_gets_shorter
    model: agg_wellbore_days
    given:
      - input: ref('dim_wellbores')
        rows:
          - {wellbore_key: w}
      - input: ref('int_drilling__progress')
        rows:
          - {wellbore_key: w, first_at: 2024-03-01, deepest_m: 150}
          - {wellbore_key: w, first_at: 2024-03-02, deepest_m: 90}
          - {wellbore_key: w, first_at: 2024-03-04, deepest_m: 180}
      - input: ref('int_drilling__readings')
        rows: [{wellbore_key: w, measured_at: 2024-03-03}]
      - {input: ref('int_drilling__reported_depths'), rows: []}
    expect:
      rows:
        - {drilling_date: 2024-03-01, depth_reached_m: 150}
        - {drilling_date: 2024-03-02, depth_reached_m: 150}
        - {drilling_date: 2024-03-03, depth_reached_m: 150}
        - {drilling_date: 2024-03-04, depth_reached_m: 180}
