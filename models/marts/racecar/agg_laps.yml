models:
  - name: agg_laps
    description: >
      One row per whole lap of an outing, from the start line to the start line. Out laps and in
      laps that miss the line have none.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [outing_id, lap_number]}}
    columns:
      - name: outing_id
        data_type: varchar(200)
        description: The outing's folder. Without one, when it started, as in 2014-06-05 / 13:02:03.
      - name: lap_number
        data_type: integer
        description: From 1 in each outing.
      - name: circuit_name
        data_type: varchar
        description: The circuit of the seed. Null if none is near.
      - name: started_at
        data_type: timestamp
        description: The time of the lap's first reading.
      - name: lap_seconds
        data_type: double
        description: Seconds between the two crossings, each interpolated between fixes.
      - name: seconds_off_best
        data_type: double
        description: Seconds slower than the outing's best lap.
      - name: distance_m
        data_type: double
        description: Metres driven, from fix to fix.
      - name: top_speed
        data_type: double
        description: Highest speed read, in the logger's own unit.
      - name: mean_speed
        data_type: double
        description: Mean of the speeds read, in the logger's own unit.
      - name: mean_speed_kmh
        data_type: double
        description: Distance over time, in km/h.
      - name: peak_revs
        data_type: double
        description: >
          Highest engine speed, in revolutions a minute, even if no GPS reading has its time.
      - name: peak_oil_temp
        data_type: double
        description: Highest oil temperature, in the logger's own unit.
      - name: peak_brake_temp
        data_type: double
        description: Highest brake temperature, in the logger's own unit.
