models:
  - name: agg_outing_sensors
    description: One row per outing and sensor, with what became of its readings.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [outing_id, sensor]}}
    columns:
      - name: outing_id
        data_type: varchar(200)
        description: The outing's folder. Without one, when it started, as in 2014-06-05 / 13:02:03.
      - name: sensor
        data_type: varchar(6)
        description: gps, engine or brake.
      - name: readings
        data_type: bigint
        description: Readings loaded. One that was sent again counts once.
      - name: readings_dropped
        data_type: bigint
        description: Those dropped, for one of the next three reasons.
      - name: dropped_for_no_time
        data_type: bigint
        description: Readings with no time.
      - name: dropped_for_no_position
        data_type: bigint
        description: GPS readings with a time, but no latitude or no longitude.
      - name: dropped_for_no_value
        data_type: bigint
        description: >
          Engine or brake readings with a time, but with a null in a channel that the outing has.
      - name: readings_kept
        data_type: bigint
        description: Readings less those dropped.
      - name: readings_joined
        data_type: bigint
        description: >
          Kept readings that give fct_lap_readings a value. Far fewer than were kept means that the
          sensor's clock is not the GPS's, or that its channels are empty.

unit_tests:
  - name: reading_with_no_gps_partner_is_kept_but_not_joined
    model: agg_outing_sensors
    given:
      - input: ref('int_racecar__readings')
        rows:
          - {outing_id: a, sensor: brake}
          - {outing_id: a, sensor: brake}
          - {outing_id: a, sensor: brake, dropped_for: no value}
      - input: ref('fct_lap_readings')
        rows: [{outing_id: a, brake_temp: 300}, {outing_id: a}]
    expect:
      rows:
        - {readings: 3, dropped_for_no_value: 1, readings_kept: 2, readings_joined: 1}
