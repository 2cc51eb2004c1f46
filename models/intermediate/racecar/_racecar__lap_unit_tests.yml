unit_tests:
  - name: circuits_line_is_the_nearest_within_200_m
    model: int_racecar__lines
    given:
      - input: ref('int_racecar__steps')
        format: csv
        rows: |
          outing_id,step_number,travelled_m,lat,lon
          a,1,0,52.01,-1
          a,2,10,52,-1
          b,1,0,52.1,-1
          b,2,10,52.005,-1
      - input: ref('stg_racecar__circuits')
        rows:
          - {circuit_name: Near, start_lat: 52.0001, start_lon: -1}
          - {circuit_name: Further, start_lat: 52.001, start_lon: -1}
    expect:
      rows:
        - {outing_id: a, line_id: 0, circuit_name: Near, start_lat: 52.0001}
        - {outing_id: a, line_id: 1, circuit_name: null, start_lat: 52.01}
        - {outing_id: a, line_id: 2, circuit_name: null, start_lat: 52}
        - {outing_id: b, line_id: 1, circuit_name: null, start_lat: 52.1}
        - {outing_id: b, line_id: 2, circuit_name: null, start_lat: 52.005}

  - name: crossing_is_interpolated_and_counts_only_forwards
    model: int_racecar__passes
    given:
      - input: ref('int_racecar__approaches')
        format: csv
        rows: |
          move_number,is_at_line,is_break,elapsed_seconds,step_seconds,from_past_m,past_m,from_aside_m,aside_m,reach_m
          1,1,0,1,1,-10,30,0,0,25
          2,0,0,31,1,300,340,0,0,25
          3,1,0,61,1,20,-20,15,15,25
    expect:
      rows:
        - {arrived_seconds: 0.25, left_seconds: 0.25}

  - name: break_on_the_line_is_in_neither_lap
    model: int_racecar__passes
    given:
      - input: ref('int_racecar__approaches')
        format: csv
        rows: |
          move_number,is_at_line,is_break,elapsed_seconds,step_seconds,speed_kmh,from_past_m,past_m,from_aside_m,aside_m,reach_m
          1,1,0,10,1,36,-15,-5,0,0,25
          2,1,1,610,600,0,-5,10,0,0,25
          3,1,0,611,1,36,10,20,0,0,25
    expect:
      rows:
        - {arrived_seconds: 10.5, left_seconds: 609}

  - name: pass_is_slow_at_under_half_the_others_speed_or_with_a_stop
    model: int_racecar__passes
    given:
      - input: ref('int_racecar__approaches')
        format: csv
        rows: |
          move_number,is_at_line,is_break,elapsed_seconds,speed_kmh,rested_seconds,from_past_m,past_m,from_aside_m,aside_m,reach_m
          1,1,0,5,200,0,0,1,0,0,25
          70,1,0,85,60,0,0,1,0,0,25
          140,1,0,170,190,0,0,1,0,0,25
          141,1,0,185,190,15,0,1,0,0,25
    expect:
      rows:
        - {pass_number: 1, arrived_seconds: 5, left_seconds: 5, is_slow: 0}
        - {pass_number: 2, arrived_seconds: 85, left_seconds: 85, is_slow: 1}
        - {pass_number: 3, arrived_seconds: 170, left_seconds: 185, is_slow: 1}

  - name: lap_is_valid_if_it_goes_once_round_at_speed
    model: int_racecar__laps
    given:
      - input: ref('int_racecar__passes')
        format: csv
        rows: |
          outing_id,line_id,pass_number,left_seconds,arrived_seconds,left_m,arrived_m,rested_before,rested_after,bad_fixes_before,bad_fixes_after,is_in_gap,is_slow
          a,0,1,1,1,0,0,0,60,0,0,0,1
          a,0,2,2,2,1000,1000,60,60,0,0,0,0
          a,0,3,3,3,3000,3000,60,60,0,0,0,0
          a,0,4,4,4,3900,3900,60,60,0,0,0,0
          a,0,5,5,5,4900,4900,80,80,0,0,0,0
          a,0,6,6,6,5900,5900,80,80,0,0,0,1
          a,0,7,7,7,6900,6900,80,80,0,0,0,0
          a,0,8,8,8,7900,7900,80,80,0,0,1,0
      - {input: ref('int_racecar__lines'), rows: [{outing_id: a, line_id: 0}]}
    expect:
      rows:
        - {lap_number: 1, invalid_reason: null}
        - {lap_number: 2, invalid_reason: too long}
        - {lap_number: 3, invalid_reason: too short}
        - {lap_number: 4, invalid_reason: pits or stop}
        - {lap_number: 5, invalid_reason: pits or stop}
        - {lap_number: 6, invalid_reason: pits or stop}
        - {lap_number: 7, invalid_reason: bad fixes}

  - name: start_line_is_the_seeds_or_a_flying_start_or_has_most_laps
    model: int_racecar__laps
    given:
      - input: ref('int_racecar__lines')
        format: csv
        rows: |
          outing_id,line_id,circuit_name
          a,0,Monza
          a,1,
          b,1,
          b,5,
          b,9,
          c,1,
          c,5,
      - input: ref('int_racecar__passes')
        format: csv
        rows: |
          outing_id,line_id,pass_number,left_seconds,arrived_seconds,left_m,arrived_m,is_slow
          a,0,1,0,0,0,0,1
          a,0,2,0,0,1000,1000,0
          a,1,1,0,0,0,0,0
          a,1,2,0,0,1000,1000,0
          b,1,1,0,0,0,0,0
          b,1,2,0,0,500,500,0
          b,5,1,0,0,0,0,0
          b,5,2,0,0,1000,1000,0
          b,9,1,0,0,0,0,0
          b,9,2,0,0,1000,1000,0
          c,1,1,0,0,0,0,0
          c,1,2,0,0,1000,1000,0
          c,5,1,0,0,0,0,0
          c,5,2,0,0,1000,1000,0
          c,5,3,0,0,2000,2000,0
    expect:
      rows:
        - {outing_id: a, line_id: 0}
        - {outing_id: b, line_id: 5}
        - {outing_id: c, line_id: 1}

  - name: sensor_that_stops_during_a_lap_gives_it_no_peak
    model: int_racecar__peaks
    given:
      - input: ref('int_racecar__lap_minutes')
        rows:
          - {outing_id: a, minute_number: 0, lap_number: 1, start_seconds: 0, end_seconds: 20}
          - {outing_id: a, minute_number: 0, lap_number: 2, start_seconds: 20, end_seconds: 50}
      - input: ref('int_racecar__readings')
        rows:
          - {outing_id: a, sensor: engine, elapsed_seconds: 5, revs: 9000}
          - {outing_id: a, sensor: engine, elapsed_seconds: 15, revs: 5000}
          - {outing_id: a, sensor: engine, elapsed_seconds: 25, revs: 4000}
    expect:
      rows:
        - {lap_number: 1, peak_revs: 9000}
        - {lap_number: 2, peak_revs: null}
