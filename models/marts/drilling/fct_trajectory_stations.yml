models:
  - name: fct_trajectory_stations
    description: >
      One row per survey station of a trajectory, in metres and degrees. A wellbore may have several
      trajectories, such as a plan and the actual path. The stations of its daily reports make one
      more, whose uid is `daily reports`. A later file replaces the stations whose uid or depth it
      repeats. A value of -999.25, -999, -999.99 or -9999 is null.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [trajectory_key, station_number]}}
    columns:
      - name: trajectory_key
        data_type: varchar
        description: The wellbore_key and the trajectory's uid.
      - name: station_number
        data_type: integer
        description: Its place in the trajectory by measured depth, from 1.
      - name: wellbore_key
        data_type: varchar
        description: Joins to dim_wellbores. The well's and the wellbore's uids, or a UUID alone.
      - name: well_uid
        data_type: varchar
        description: The well's uid, in lower case.
      - name: wellbore_uid
        data_type: varchar
        description: The wellbore's uid, in lower case; unique only within its well.
      - name: trajectory_uid
        data_type: varchar
        description: The trajectory's uid, in lower case.
      - name: trajectory_name
        data_type: varchar
        description: Name of the trajectory.
      - name: item_state
        data_type: varchar
        description: Whether the trajectory is actual, a plan or a model, if its file says.
      - name: service_company
        data_type: varchar
        description: Contractor that supplied the data.
      - name: azimuth_reference
        data_type: varchar
        description: The north that azimuths are measured from, such as grid north.
      - name: station_uid
        data_type: varchar
        description: The station's uid, in lower case.
      - name: station_type
        data_type: varchar
        description: Type of the station, such as magnetic MWD or tie in point.
      - name: station_status
        data_type: varchar
        description: Status of the station, such as position or rejected.
      - name: surveyed_at
        data_type: timestamp
        description: When the station was measured, UTC.
      - name: md_m
        data_type: double
        description: Measured depth along the hole, in metres; null if its unit is unknown.
      - name: tvd_m
        data_type: double
        description: True vertical depth, in metres; null if its unit is unknown.
      - name: inclination_deg
        data_type: double
        description: Angle of the hole from the vertical, in degrees.
      - name: azimuth_deg
        data_type: double
        description: Direction of the hole, in degrees clockwise from north.
      - name: north_m
        data_type: double
        description: Offset to the north of the well's reference point, in metres.
      - name: east_m
        data_type: double
        description: Offset to the east of the well's reference point, in metres.
      - name: dogleg_deg_per_30m
        data_type: double
        description: >
          Dogleg severity: how far the hole turned since the station above, in degrees per 30 m.
          Null at the first station, and at one that is rejected or has no direction.
      - name: file_md
        data_type: double
        description: Measured depth as the file gives it, in file_md_unit.
      - name: file_md_unit
        data_type: varchar
        description: Its unit. Add it to the seed drilling_units if md_m is null.
      - name: load_id
        data_type: bigint
        description: The load whose station stands.
      - name: line_number
        data_type: bigint
        description: The line of that file on which the station starts.

unit_tests:
  - name: later_file_replaces_a_station_by_uid_or_by_depth
    model: fct_trajectory_stations
    given:
      - &wellbores {input: ref('dim_wellbores'), rows: [{wellbore_key: b, well_uid: w}]}
      - &no_reports {input: ref('int_drilling__reported_stations'), rows: []}
      - input: ref('stg_drilling__trajectories')
        rows:
          - {load_id: 1, trajectory_number: 1, trajectory_key: t, wellbore_key: b}
          - {load_id: 2, trajectory_number: 1, trajectory_key: t, wellbore_key: b}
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
    model: fct_trajectory_stations
    given:
      - *wellbores
      - *no_reports
      - input: ref('stg_drilling__trajectories')
        rows: [{load_id: 1, trajectory_number: 1, trajectory_key: t, wellbore_key: b}]
      - input: ref('stg_drilling__stations')
        format: csv
        rows: |
          load_id,trajectory_number,record_number,station_uid,md,md_m,inclination_deg,azimuth_deg,station_status
          1,1,1,a,0,0,0,,
          1,1,2,b,10,10,45,,
          1,1,3,c,20,20,45,10,rejected
          1,1,4,d,60,60,180,0,
          1,1,5,e,60,60,180,0,
          1,1,6,f,90,90,180,0,
    expect:
      rows:
        - {station_uid: a, dogleg_deg_per_30m: null}
        - {station_uid: b, dogleg_deg_per_30m: null}
        - {station_uid: c, dogleg_deg_per_30m: null}
        - {station_uid: d, dogleg_deg_per_30m: 90}
        - {station_uid: e, dogleg_deg_per_30m: null}
        - {station_uid: f, dogleg_deg_per_30m: 0}

  - name: station_takes_its_trajectorys_latest_name_and_its_well
    model: fct_trajectory_stations
    given:
      - *wellbores
      - *no_reports
      - input: ref('stg_drilling__stations')
        rows: [{load_id: 1, trajectory_number: 1, md: 0}]
      - input: ref('stg_drilling__trajectories')
        format: csv
        rows: |
          load_id,trajectory_number,trajectory_key,wellbore_key,trajectory_name
          1,1,t,b,Draft
          2,1,t,b,Final
    expect:
      rows:
        - {station_number: 1, trajectory_name: Final, well_uid: w}
