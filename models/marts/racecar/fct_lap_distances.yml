models:
  - name: fct_lap_distances
    description: >
      One row per lap and mark. The 300 marks cut a lap into equal lengths, so one mark is the same
      place on every lap that went once round, but for its driving line. On real kart logs that
      shifts a mark by a median of 1 to 3 m.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [outing_id, lap_number, mark_number]}}
    columns:
      - name: outing_id
        data_type: varchar(200)
        description: The outing's folder. Without one, when it started, as in 2014-06-05 / 13:02:03.
      - name: lap_number
        data_type: integer
        description: Its lap in agg_laps.
      - name: mark_number
        data_type: integer
        description: From 1 to 300, which is the finish.
      - name: distance_m
        data_type: double
        description: >
          Metres from the line along the outing's best lap. Along its own path, if the lap is too
          long or too short or the outing has no valid lap.
      - name: sector_number
        data_type: integer
        description: The third of the lap, from 1 to 3. Null if the lap is too long or too short.
      - name: lap_elapsed_seconds
        data_type: double
        description: Seconds from the line to this mark, interpolated between fixes.
      - name: seconds_off_best
        data_type: double
        description: >
          Seconds lost to the outing's best lap by this mark; negative if gained. Null if the lap is
          too long or too short, or the outing has no valid lap.
      - name: speed_kmh
        data_type: double
        description: >
          Speed at the next fix, in km/h. From the positions, if the logger's has no known unit.
      - name: lat
        data_type: double
        description: Latitude, in degrees north.
      - name: lon
        data_type: double
        description: Longitude, in degrees east.
      - name: is_valid
        data_type: integer
        description: 0 if the lap's time cannot be trusted.
      - name: outing_group
        data_type: varchar
        description: Outings that share this are rebuilt together.

unit_tests:
  - name: lap_is_compared_with_the_best_only_if_it_went_once_round
    model: fct_lap_distances
    given:
      - input: ref('int_racecar__marks')
        format: csv
        rows: |
          outing_id,lap_number,mark_number,elapsed_seconds
          a,1,150,41
          a,2,150,120
          a,3,150,190
      - input: ref('int_racecar__laps')
        format: csv
        rows: |
          outing_id,lap_number,start_seconds,end_seconds,start_m,end_m,is_once_round
          a,1,0,80,0,3000,1
          a,2,80,162,3000,6020,1
          a,3,162,220,6020,8020,0
      - input: ref('agg_laps')
        rows:
          - {outing_id: a, lap_number: 1, is_valid: 1}
          - {outing_id: a, lap_number: 2, is_valid: 1}
          - {outing_id: a, lap_number: 3, is_valid: 0}
    expect:
      rows:
        - {lap_number: 1, distance_m: 1500, sector_number: 2, seconds_off_best: 0}
        - {lap_number: 2, distance_m: 1500, sector_number: 2, seconds_off_best: -1}
        - {lap_number: 3, distance_m: 1000, sector_number: null, seconds_off_best: null}
