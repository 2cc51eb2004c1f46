unit_tests:
  - name: readings_are_numbered_in_their_file_and_the_later_file_wins
    model: int_racecar__records
    given:
      - input: ref('stg_racecar__readings')
        format: csv
        rows: |
          load_id,line_number,outing_slot,sensor,nearest_time,brake_temp
          1,1,a,brake,2024-06-15,100
          1,2,a,brake,2024-06-15,200
          1,3,a,brake,2024-06-15,300
          2,1,a,brake,2024-06-15,
          2,2,a,brake,2024-06-15,250
      - input: ref('stg_racecar__changes')
        rows: [{outing_group: a, current_group: a}]
      - input: ref('int_racecar__files')
        rows:
          - {outing_group: a, load_id: 1, overlaps_another: 1}
          - {outing_group: a, load_id: 2, overlaps_another: 1}
    expect:
      rows:
        - {reading_number: 1, brake_temp: null}
        - {reading_number: 2, brake_temp: 250}
        - {reading_number: 3, brake_temp: 300}

  - name: gap_of_over_30_minutes_splits_only_readings_with_no_folder
    model: int_racecar__sensors
    given:
      - input: ref('int_racecar__records')
        format: csv
        rows: |
          outing_group,sensor,nearest_time
          /hour,gps,2024-06-15 10:00:00
          /hour,gps,2024-06-15 10:30:00
          /hour,gps,2024-06-15 11:00:01
          spa,gps,2024-06-15 10:00:00
          spa,gps,2024-06-15 15:00:00
      - input: ref('int_racecar__files')
        rows: [{outing_group: spa, outing_folder: Spa, load_id: 1}]
    expect:
      rows:
        - {outing_id: "2024-06-15 / 10:00:00", last_time: "2024-06-15 10:30:00"}
        - {outing_id: "2024-06-15 / 11:00:01", last_time: "2024-06-15 11:00:01"}
        - {outing_id: Spa, last_time: "2024-06-15 15:00:00"}

  - name: null_drops_a_reading_unless_the_outing_lacks_that_channel
    model: int_racecar__readings
    given:
      - input: ref('int_racecar__records')
        format: csv
        rows: |
          line_number,outing_group,sensor,nearest_time,reading_time,lat,lon,revs
          1,a,gps,2024-06-15,2024-06-15,52,-1,
          2,a,gps,2024-06-15,,52,-1,
          3,a,gps,2024-06-15,2024-06-15,52,,
          4,a,engine,2024-06-15,2024-06-15,,,5000
          5,a,engine,2024-06-15,2024-06-15,,,
      - input: ref('int_racecar__sensors')
        format: csv
        rows: |
          outing_group,sensor,first_time,last_time,revs_values,oil_temp_values
          a,gps,2024-06-15,2024-06-15,0,0
          a,engine,2024-06-15,2024-06-15,1,0
    expect:
      rows:
        - {line_number: 1, dropped_for: null}
        - {line_number: 2, dropped_for: no time}
        - {line_number: 3, dropped_for: no position}
        - {line_number: 4, dropped_for: null}
        - {line_number: 5, dropped_for: no value}

  - name: positions_show_the_unit_of_the_loggers_speed
    model: int_racecar__receivers
    given:
      - input: ref('int_racecar__steps')
        format: csv
        rows: |
          outing_id,interval_seconds,elapsed_seconds,lat,lon,speed
          a,0,0,52,0,22
          a,5,5,52.001,0,22
          b,0,0,52,0,50
          b,5,5,52.001,0,50
          c,0,0,52,0,800
          c,5,5,52.001,0,800
    expect:
      rows:
        - {outing_id: a, speed_unit: m/s}
        - {outing_id: b, speed_unit: mph}
        - {outing_id: c, speed_unit: null}

  - name: reading_joins_the_nearest_gps_within_half_its_interval
    model: int_racecar__near_readings
    given:
      - input: ref('int_racecar__readings')
        format: csv
        rows: |
          outing_id,sensor,load_id,line_number,reading_time,elapsed_seconds,revs
          a,gps,1,1,2024-06-15 10:00:00,0,
          a,gps,1,2,2024-06-15 10:00:01,1,
          a,gps,1,3,2024-06-15 10:00:02,2,
          a,engine,2,1,2024-06-15 10:00:00,0,1000
          a,engine,2,2,2024-06-15 10:00:00.7,0.7,2000
          a,engine,2,3,2024-06-15 10:00:01.1,1.1,1500
          a,engine,2,4,2024-06-15 10:00:02.6,2.6,4000
      - input: ref('int_racecar__receivers')
        rows: [{outing_id: a, interval_seconds: 1}]
    expect:
      rows:
        - {gps_line_number: 2, revs: 1500}
