models:
  - name: fct_lap_readings
    description: >
      One row per GPS reading that has a time and a position. The engine's and the brake's values
      are those of the same outing, time and reading number. Failing that they are the nearest
      within half the GPS's median interval, or null. An engine or brake reading with a null is
      dropped, unless the outing lacks that channel altogether.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [outing_id, lap_time, reading_number]}}
    columns:
      - name: outing_id
        data_type: varchar(200)
        description: The outing's folder. Without one, when it started, as in 2014-06-05 / 13:02:03.
      - name: lap_time
        data_type: timestamp
        description: >
          The reading's time. UTC if the car gave an offset, and otherwise its own clock. An elapsed
          time counts from 1970-01-01 00:00.
      - name: reading_number
        data_type: integer
        description: >
          Its place among its file's readings of that time, from 1, counting those that are dropped.
      - name: elapsed_seconds
        data_type: double
        description: >
          Seconds since the outing's first GPS time. Where the clock has whole seconds, the readings
          of each are spread over it.
      - name: lap_number
        data_type: integer
        description: Its lap in agg_laps. Null outside a whole lap.
      - name: lap_elapsed_seconds
        data_type: double
        description: Seconds since the lap started. Null outside a whole lap.
      - name: lap_distance_m
        data_type: double
        description: >
          Metres driven since the lap started. Null also at a stray or impossible position.
      - name: lat
        data_type: double
        description: Latitude, in degrees north.
      - name: lon
        data_type: double
        description: Longitude, in degrees east.
      - name: speed
        data_type: double
        description: Speed, in the logger's own unit.
      - name: revs
        data_type: double
        description: Engine speed, in revolutions a minute.
      - name: oil_temp
        data_type: double
        description: Oil temperature, in the logger's own unit.
      - name: brake_temp
        data_type: double
        description: Brake temperature, in the logger's own unit.
      - name: load_id
        data_type: bigint
        description: The load of the GPS's file.
      - name: line_number
        data_type: bigint
        description: The record's number in that file, from 1.
      - name: outing_group
        data_type: varchar
        description: Outings that share this are rebuilt together.
      - name: speed_kmh
        data_type: double
        description: Speed, in km/h. Null if dim_outings has no speed_unit.

unit_tests:
  - name: readings_of_one_second_pair_by_number_and_never_multiply
    model: fct_lap_readings
    given:
      - input: ref('int_racecar__readings')
        format: csv
        rows: |
          outing_id,sensor,reading_time,reading_number,revs,brake_temp,dropped_for
          a,gps,2024-06-15,1,,,no position
          a,gps,2024-06-15,2,,,
          a,gps,2024-06-15,3,,,
          a,engine,2024-06-15,1,1000,,
          a,engine,2024-06-15,2,2000,,
          a,engine,2024-06-15,3,3000,,no value
          a,brake,2024-06-15,3,,300,
          b,brake,2024-06-15,2,,900,
      - {input: ref('int_racecar__receivers'), rows: []}
      - {input: ref('int_racecar__near_readings'), rows: []}
      - {input: ref('int_racecar__steps'), rows: []}
      - {input: ref('int_racecar__lap_minutes'), rows: []}
    expect:
      rows:
        - {reading_number: 2, revs: 2000, brake_temp: null}
        - {reading_number: 3, revs: null, brake_temp: 300}
