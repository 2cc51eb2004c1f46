unit_tests:
  - name: late_is_fifteen_minutes_or_more
    model: int_flights__rows
    given:
      - input: ref('stg_flights__on_time')
        format: csv
        rows: |
          load_id,line_number,arr_delay
          1,1,
          1,2,-5
          1,3,14
          1,4,15
      - input: ref('stg_flights__files')
        rows: [{load_id: 1}]
    expect:
      format: csv
      rows: |
        line_number,arr_delay,arr_delay_new,arr_del15
        1,,,
        2,-5,0,0
        3,14,14,0
        4,15,15,1

  - name: empty_delay_is_zero_only_for_a_completed_flight_on_schedule
    model: int_flights__distinct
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
      - input: ref('int_flights__distinct')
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

  - name: arrival_falls_on_the_day_nearest_to_departure_plus_elapsed_time
    model: int_flights__timed
    given:
      - input: ref('int_flights__distinct')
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

  - name: cancelled_or_diverted_flight_is_not_on_time
    model: int_flights__judged
    given:
      - input: ref('int_flights__timed')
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
    given:
      - input: ref('int_flights__timed')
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

  - name: twin_is_paired_by_likeness_then_by_order
    model: int_flights__twin_pairs
    given:
      - input: ref('int_flights__twins')
        format: csv
        rows: |
          flight_date,flight_key,fullest_load_id,load_id,line_number,copy_number,tail_number
          2018-04-03,F9,1,1,1,1,N311FR
          2018-04-03,F9,1,1,2,2,N201FR
          2018-04-03,F9,1,2,1,1,N201FR
          2018-04-03,F9,1,3,1,1,N201FR
          2018-04-03,F9,1,3,2,2,N999FR
    expect:
      format: csv
      rows: |
        load_id,line_number,twin_number
        1,1,1
        1,2,2
        2,1,2
        3,1,2
        3,2,1
