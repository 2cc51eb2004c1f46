models:
  - name: agg_laps
    description: >
      One row per whole lap of an outing, from the start line to the start line. Out laps and in
      laps that miss the line have none. A sensor's peaks and mean are null for a lap in which it
      had not started, had stopped, or was silent for over 5 s beyond its usual interval.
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
        description: Seconds between the two crossings, each interpolated between fixes. To 0.001 s.
      - name: seconds_off_best
        data_type: double
        description: Seconds slower than the outing's best valid lap. Null if this one is not valid.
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
      - name: top_speed_kmh
        data_type: double
        description: Highest speed read, in km/h. Null if dim_outings has no speed_unit.
      - name: is_valid
        data_type: integer
        description: 0 for a lap whose time cannot be trusted. Such a lap is never the best.
      - name: invalid_reason
        data_type: varchar
        description: >
          Null for a valid lap. With bad fixes, it has an impossible jump or a break in the log while
          the car moves, or it crosses the line between fixes over 5 s apart. With too short, it is
          over 4% shorter than the track, and with too long over 10% longer, as after a missed
          crossing. With pits or stop, it rests for over 2.5 s, or goes at under half the usual speed
          across the line or for over 10 s beside the track; a standing start is allowed. With off
          the track, it misses part of the path that the outing's laps share by over 15 m, or by
          more if the GPS is poor.

unit_tests:
  - name: lap_is_compared_with_the_best_valid_lap_of_its_own_outing
    model: agg_laps
    given:
      - input: ref('int_racecar__laps')
        rows:
          - {outing_id: a, start_seconds: 5, end_seconds: 85, start_m: 100, end_m: 3100}
          - {outing_id: a, start_seconds: 85, end_seconds: 185, start_m: 3100, end_m: 6100}
          - {outing_id: a, start_seconds: 185, end_seconds: 245, invalid_reason: too short}
          - {outing_id: b, start_seconds: 0, end_seconds: 90, start_m: 0, end_m: 3000}
      - {input: ref('int_racecar__detours'), rows: []}
      - {input: ref('int_racecar__peaks'), rows: []}
      - {input: ref('int_racecar__receivers'), rows: []}
    expect:
      rows:
        - {outing_id: a, lap_seconds: 80, seconds_off_best: 0, mean_speed_kmh: 135}
        - {outing_id: a, lap_seconds: 100, seconds_off_best: 20, mean_speed_kmh: 108}
        - {outing_id: a, lap_seconds: 60, seconds_off_best: null, mean_speed_kmh: null}
        - {outing_id: b, lap_seconds: 90, seconds_off_best: 0, mean_speed_kmh: 120}

  - name: lap_with_a_detour_is_not_valid
    model: agg_laps
    given:
      - input: ref('int_racecar__laps')
        rows: [{outing_id: a, lap_number: 1}, {outing_id: a, lap_number: 2}, {outing_id: a, lap_number: 3}]
      - input: ref('int_racecar__detours')
        rows:
          - {outing_id: a, lap_number: 1, leaves_track: 1, pit_lane_seconds: 0}
          - {outing_id: a, lap_number: 3, leaves_track: 1, pit_lane_seconds: 25}
      - {input: ref('int_racecar__peaks'), rows: []}
      - {input: ref('int_racecar__receivers'), rows: []}
    expect:
      rows:
        - {lap_number: 1, is_valid: 0, invalid_reason: off the track}
        - {lap_number: 2, is_valid: 1, invalid_reason: null}
        - {lap_number: 3, is_valid: 0, invalid_reason: pits or stop}
