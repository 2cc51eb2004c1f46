unit_tests:
  - name: column_comes_from_the_latest_file_that_has_it_even_if_empty
    model: int_flights__merged
    overrides: {macros: {on_time_columns: [tail_number, air_time]}}
    given:
      - input: ref('int_flights__counted')
        format: csv
        rows: |
          flight_date,flight_key,load_id,line_number,tail_number,has_tail_number,air_time,has_air_time
          2024-01-31,AA/1,1,2,N1,1,90,1
          2024-01-31,AA/1,2,7,,0,80,1
          2024-01-31,AA/2,1,3,N2,1,90,1
          2024-01-31,AA/2,3,4,,1,,0
          2024-02-01,AA/1,2,8,,0,70,1
      - {input: ref('int_flights__twin_pairs'), rows: []}
    expect:
      format: csv
      rows: |
        load_id,line_number,tail_number,has_tail_number,air_time
        2,7,N1,1,80
        3,4,,1,90
        2,8,,0,70

  - name: twins_stay_apart_and_each_takes_its_own_correction
    model: int_flights__merged
    overrides: {macros: {on_time_columns: [tail_number, air_time]}}
    given:
      - input: ref('int_flights__counted')
        format: csv
        rows: |
          flight_date,flight_key,load_id,line_number,air_time,has_air_time
          2024-01-31,AA/1,1,2,90,1
          2024-01-31,AA/1,1,3,95,1
          2024-01-31,AA/1,2,2,80,1
      - input: ref('int_flights__twin_pairs')
        rows:
          - {load_id: 1, line_number: 2, twin_line: 2}
          - {load_id: 1, line_number: 3, twin_line: 3}
          - {load_id: 2, line_number: 2, twin_line: 3}
    expect:
      rows: [{load_id: 1, air_time: 90}, {load_id: 2, air_time: 80}]

  # Load 2 has one twin, 3 moves one, 4 has no times, and 5 and 6 could mean either of two.
  - name: twins_pair_by_scheduled_time_then_by_order
    model: int_flights__twin_pairs
    given:
      - input: ref('int_flights__twins')
        format: csv
        rows: |
          flight_date,flight_key,fullest_load_id,load_id,line_number,crs_dep_time
          2018-04-03,F9/1,1,1,1,0800
          2018-04-03,F9/1,1,1,2,1800
          2018-04-03,F9/1,1,2,1,1800
          2018-04-03,F9/1,1,3,1,1830
          2018-04-03,F9/1,1,3,2,0800
          2018-04-03,F9/1,1,4,1,
          2018-04-03,F9/1,1,4,2,
          2018-04-03,F9/1,1,5,1,
          2018-04-03,F9/2,1,1,3,0900
          2018-04-03,F9/2,1,1,4,0900
          2018-04-03,F9/2,1,6,1,0900
    expect:
      format: csv
      rows: |
        load_id,line_number,twin_line,is_unsure
        1,1,1,0
        1,2,2,0
        2,1,2,0
        3,1,2,0
        3,2,1,0
        4,1,1,0
        4,2,2,0
        5,1,1,1
        1,3,3,0
        1,4,4,0
        6,1,3,1

  - name: ids_and_codes_compete_only_where_no_times_tell_legs_apart
    model: int_flights__contests
    given:
      - input: ref('int_flights__keyed')
        format: csv
        rows: |
          flight_date,contest_key,load_id,crs_dep_time
          2022-06-01,WN/1,1,
          2022-06-01,WN/1,2,0900
          2022-06-01,WN/2,1,0900
          2022-06-01,WN/2,2,1200
          2022-06-01,B6/1,2,
      - input: ref('int_flights__shared_dates')
        format: csv
        rows: |
          flight_date,load_id,rows_on_date,has_number,compete_by,carrier_by,origin_by,dest_by
          2022-06-01,1,2,1,number,reporting,code,code
          2022-06-01,2,3,1,number,reporting,id,id
    expect:
      format: csv
      rows: |
        contest_key,load_id,is_matched_by_time,set_aside_reason
        WN/1,1,0,airport ids against codes
        WN/1,2,0,
        WN/2,1,1,
        WN/2,2,1,
        B6/1,2,0,
