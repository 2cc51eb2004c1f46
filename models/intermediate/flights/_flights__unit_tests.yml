unit_tests:
  - name: late_is_fifteen_minutes_or_more
    model: int_flights__rows
    overrides: {macros: {on_time_columns: [arr_delay]}}
    given:
      - input: ref('stg_flights__on_time')
        format: csv
        rows: |
          load_id,line_number,flight_date,arr_delay
          1,1,2024-01-31,
          1,2,2024-01-31,-5
          1,3,2024-01-31,14
          1,4,2024-01-31,15
      - input: ref('stg_flights__files')
        rows: [{load_id: 1, earliest_possible_date: 1987-10-01, latest_possible_date: 2024-01-31}]
    expect:
      format: csv
      rows: |
        line_number,arr_delay,arr_delay_new,arr_del15
        1,,,
        2,-5,0,0
        3,14,14,0
        4,15,15,1

  - name: empty_delay_is_zero_only_for_a_completed_flight_on_schedule
    model: int_flights__judged
    overrides: &outcome_columns
      macros:
        on_time_columns:
          [crs_dep_time, dep_time, dep_delay, dep_delay_new, cancelled, diverted,
           crs_arr_time, arr_time, arr_delay, arr_delay_new, arr_del15,
           carrier_delay, weather_delay, nas_delay, security_delay, late_aircraft_delay]
    given:
      - input: ref('int_flights__merged')
        format: csv
        rows: |
          line_number,crs_arr_time,arr_time,diverted,has_arr_delay,has_arr_delay_new,has_arr_del15
          1,0905,0905,0,1,1,1
          2,2400,0,0,1,1,1
          3,0905,0905,1,1,1,1
          4,0905,0910,0,1,1,1
          5,0905,0905,0,0,0,0
      - input: ref('int_flights__rows')
        rows: []
      - input: ref('int_flights__shared_dates')
        rows: []
    expect:
      format: csv
      rows: |
        line_number,arr_delay,arr_delay_new,arr_del15
        1,0,0,0
        2,0,0,0
        3,,,
        4,,,
        5,,,

  - name: departure_is_the_schedule_plus_the_signed_delay_else_the_clock
    model: int_flights__timed
    given:
      - input: ref('int_flights__judged')
        format: csv
        rows: |
          line_number,flight_date,crs_dep_time,dep_time,dep_delay,dep_delay_new
          1,2024-01-31,2400,,,
          2,2024-01-31,2300,0014,74,74
          3,2024-01-31,0606,0603,,0
          4,2024-01-31,0005,2358,,0
          5,2024-01-31,0800,0900,,1500
          6,2024-01-31,2340,2400,,
          7,2024-01-31,0800,,,20
          8,2024-01-31,0800,0755,0,0
          9,2024-01-31,0800,,0,0
    expect:
      format: csv
      rows: |
        line_number,scheduled_departure_at,actual_departure_at
        1,2024-02-01 00:00:00,
        2,2024-01-31 23:00:00,2024-02-01 00:14:00
        3,2024-01-31 06:06:00,2024-01-31 06:03:00
        4,2024-01-31 00:05:00,2024-01-30 23:58:00
        5,2024-01-31 08:00:00,2024-02-01 09:00:00
        6,2024-01-31 23:40:00,2024-02-01 00:00:00
        7,2024-01-31 08:00:00,
        8,2024-01-31 08:00:00,2024-01-31 07:55:00
        9,2024-01-31 08:00:00,2024-01-31 08:00:00

  - name: arrival_falls_on_the_day_nearest_to_departure_plus_elapsed_time
    model: int_flights__timed
    given:
      - input: ref('int_flights__judged')
        format: csv
        rows: |
          line_number,flight_date,crs_dep_time,dep_delay,crs_elapsed_time,crs_arr_time,arr_time,arr_delay
          1,2024-01-31,2140,0,267,0007,2400,-7
          2,2024-01-31,0900,0,50,0850,0855,
          3,2024-01-31,0010,0,45,2355,2359,4
          4,2024-01-31,1800,900,120,2000,1100,
          5,2024-01-31,1445,0,,0700,0710,
          6,2024-01-31,0900,0,,0850,0855,
    expect:
      format: csv
      rows: |
        line_number,scheduled_arrival_at,actual_arrival_at
        1,2024-02-01 00:07:00,2024-02-01 00:00:00
        2,2024-01-31 08:50:00,2024-01-31 08:55:00
        3,2024-01-30 23:55:00,2024-01-30 23:59:00
        4,2024-01-31 20:00:00,2024-02-01 11:00:00
        5,2024-02-01 07:00:00,2024-02-01 07:10:00
        6,2024-01-31 08:50:00,2024-01-31 08:55:00

  - name: runway_time_is_the_clock_near_the_gate_time_else_by_the_taxi
    model: int_flights__timed
    given:
      - input: ref('int_flights__judged')
        format: csv
        rows: |
          line_number,flight_date,dep_time,taxi_out,wheels_off,wheels_on,taxi_in,arr_time
          1,2024-01-31,2350,20,0010,0140,5,0145
          2,2024-01-31,2200,,2215,2355,,0004
          3,2024-01-31,2350,20,,,5,0145
          4,2024-01-31,,,2330,0105,,
          5,2024-01-31,0900,,,,,1100
    expect:
      format: csv
      rows: |
        line_number,wheels_off_at,wheels_on_at
        1,2024-02-01 00:10:00,2024-02-01 01:40:00
        2,2024-01-31 22:15:00,2024-01-31 23:55:00
        3,2024-02-01 00:10:00,2024-02-01 01:40:00
        4,2024-01-31 23:30:00,2024-02-01 01:05:00
        5,,

  - name: cancelled_or_diverted_flight_is_not_on_time
    model: int_flights__judged
    overrides: *outcome_columns
    given:
      - {input: ref('int_flights__rows'), rows: []}
      - {input: ref('int_flights__shared_dates'), rows: []}
      - input: ref('int_flights__merged')
        format: csv
        rows: |
          line_number,has_arr_del15,arr_del15,cancelled,diverted
          1,1,0,0,0
          2,1,1,0,0
          3,1,,1,0
          4,1,0,0,1
          5,1,,,
          6,1,,0,0
    expect:
      format: csv
      rows: |
        line_number,is_on_time,is_late
        1,1,0
        2,0,1
        3,0,0
        4,0,0
        5,0,0
        6,,0

  - name: with_no_arrival_delay_a_flight_with_any_cause_is_late
    model: int_flights__judged
    overrides: *outcome_columns
    given:
      - {input: ref('int_flights__rows'), rows: []}
      - {input: ref('int_flights__shared_dates'), rows: []}
      - input: ref('int_flights__merged')
        format: csv
        rows: |
          line_number,flight_date,has_arr_del15,has_weather_delay,weather_delay,cancelled
          1,2021-02-01,0,1,0,0
          2,2021-02-01,0,1,,0
          3,2021-02-01,0,0,,1
          4,2001-02-01,0,1,,0
    expect:
      format: csv
      rows: |
        line_number,is_on_time,is_late
        1,,1
        2,,0
        3,,
        4,,

  - name: late_flight_is_shared_among_causes_by_minutes
    model: int_flights__route_months
    given:
      - input: ref('fct_flights')
        rows:
          - &late
            flight_date: 2024-01-31
            is_late: 1
            arrival_late_minutes: 40
            carrier_delay_minutes: 10
            weather_delay_minutes: 30
            reports_carrier_delay: 1
            reports_weather_delay: 1
            reports_nas_delay: 1
          - {<<: *late, is_late: 0, arrival_late_minutes: 14}
    expect:
      format: csv
      rows: |
        flights,late_minutes,weather_minutes,carrier_share,weather_share,nas_share,security_share
        2,40,30,0.25,0.75,0,

  - name: mean_weather_delay_counts_zeros_but_not_nulls
    model: int_flights__route_months
    given:
      - input: ref('fct_flights')
        rows:
          - {flight_date: 2024-01-31, weather_delay_minutes: 15}
          - {flight_date: 2024-01-31, weather_delay_minutes: 0}
          - {flight_date: 2024-01-31}
    expect:
      rows: [{flights: 3, flights_with_weather_delay: 2, weather_delay_minutes: 15}]

  - name: file_read_before_a_column_was_declared_needs_a_reload
    model: int_flights__reload__findings
    overrides: {macros: {on_time_columns: [origin, dest, taxi_in]}}
    given:
      - input: ref('stg_flights__files')
        rows:
          - {load_id: 1}
          - {load_id: 2, declared_columns: ",origin,"}
          - {load_id: 3, declared_columns: ",dest,origin,taxi_in,"}
    expect:
      rows:
        - load_id: 1
          detail: "Declared since it was read, and so null: taxi_out, wheels_off, wheels_on, taxi_in."
        - {load_id: 2, detail: "Declared since it was read, and so null: dest, taxi_in."}
