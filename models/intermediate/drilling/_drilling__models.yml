models:
  - name: int_drilling__wellbores
    description: One row per wellbore that has a header, from the latest one delivered.
  - name: int_drilling__curves
    description: One row per curve in a loaded file, with the series of values that it adds to.
    columns:
      - name: metres_per_index_unit
        description: Null unless the index is a length in a unit of the seed.
      - name: inherited_null_number
        description: In a file of data alone, the null value that the log's latest header declares.
      - name: series_number
        description: Shared by the rows of one curve and pass whose indexes can be compared.
  - name: int_drilling__days
    description: One row per wellbore and UTC day, with that day's own depths and penetration rate.
    columns:
      - name: deepest_m
        description: The day's greatest hole depth, or bit depth if it has none, in metres.
      - name: shallowest_m
        description: The least such depth, in metres. Zero counts only as the day's first reading.
  - name: int_drilling__stations
    description: One row per station of a trajectory, numbered from the top of the hole.
  - name: int_drilling__doglegs
    description: One row per station that has a direction and a station with one above it.

unit_tests:
  - name: file_of_data_alone_takes_its_null_value_from_the_latest_header
    model: int_drilling__curves
    given:
      - {input: ref('stg_drilling__units'), rows: []}
      - input: ref('stg_drilling__log_curves')
        format: csv
        rows: |
          load_id,log_key,mnemonic,is_described,null_number
          1,a,GR,1,-1
          2,a,GR,1,-2
          3,a,gr,0,
          4,a,GR,0,-4
          5,b,GR,0,
    expect:
      rows:
        - {load_id: 1, inherited_null_number: null}
        - {load_id: 2, inherited_null_number: null}
        - {load_id: 3, inherited_null_number: -2}
        - {load_id: 4, inherited_null_number: null}
        - {load_id: 5, inherited_null_number: null}

  - name: later_file_replaces_a_station_by_uid_or_by_depth
    model: int_drilling__stations
    given:
      - input: ref('stg_drilling__trajectories')
        rows:
          - {load_id: 1, trajectory_number: 1, trajectory_key: t}
          - {load_id: 2, trajectory_number: 1, trajectory_key: t}
      - input: ref('stg_drilling__stations')
        format: csv
        rows: |
          load_id,trajectory_number,record_number,station_uid,md,md_m
          1,1,1,a,10,10
          1,1,2,b,20,20
          1,1,3,c,30,30
          1,1,4,,40,40
          2,1,1,b,21,21
          2,1,2,x,30,30
          2,1,3,,50,50
          2,1,4,y,10,
    expect:
      rows:
        - {station_number: 1, station_uid: a, md_m: 10}
        - {station_number: 2, station_uid: b, md_m: 21}
        - {station_number: 3, station_uid: x, md_m: 30}
        - {station_number: 4, station_uid: null, md_m: 40}
        - {station_number: 5, station_uid: null, md_m: 50}
        - {station_number: 6, station_uid: y, md_m: null}

  - name: dogleg_is_measured_from_the_last_station_with_a_direction
    model: int_drilling__doglegs
    given:
      - input: ref('int_drilling__stations')
        format: csv
        rows: |
          trajectory_key,station_number,md_m,inclination_deg,azimuth_deg,station_status
          t,1,0,0,,
          t,2,10,45,,
          t,3,20,45,10,rejected
          t,4,60,180,0,
          t,5,60,180,0,
          t,6,90,180,0,
    expect:
      rows:
        - {station_number: 4, dogleg_deg_per_30m: 90}
        - {station_number: 6, dogleg_deg_per_30m: 0}

  - name: day_reads_hole_depth_before_bit_depth_and_rate_only_while_drilling
    model: int_drilling__days
    given:
      - input: ref('stg_drilling__units')
        rows:
          - {unit: m, quantity: length, factor: 1}
          - {unit: m/min, quantity: speed, factor: 60}
      - input: ref('stg_drilling__mnemonics')
        rows:
          - {mnemonic: dmea, meaning: hole_depth}
          - {mnemonic: dbtm, meaning: bit_depth}
          - {mnemonic: rop, meaning: rop}
      - input: ref('fct_log_values')
        format: csv
        rows: |
          wellbore_key,measured_at,mnemonic,log_value,unit
          w,2024-03-01 01:00:00,DMEA,100,m
          w,2024-03-01 02:00:00,DMEA,0,m
          w,2024-03-01 03:00:00,DMEA,130,m
          w,2024-03-01 04:00:00,DMEA,99999,m
          w,2024-03-01 05:00:00,DMEA,500,cubit
          w,2024-03-01 01:00:00,DBTM,20,m
          w,2024-03-01 01:00:00,ROP,0,m/min
          w,2024-03-01 02:00:00,ROP,0.5,m/min
          w,2024-03-02 01:00:00,DBTM,0,m
          w,2024-03-02 02:00:00,DBTM,90,m
    expect:
      rows:
        - {drilling_date: 2024-03-01, deepest_m: 130, shallowest_m: 100, avg_rop_m_per_h: 30}
        - {drilling_date: 2024-03-02, deepest_m: 90, shallowest_m: 0, avg_rop_m_per_h: null}
