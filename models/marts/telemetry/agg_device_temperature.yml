models:
  - name: agg_device_temperature
    description: >
      One row per device that has sent a message, with its temperatures over all time.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [device_id]}}
    columns:
      - name: device_id
        data_type: varchar
        description: >
          The device's id, as text: 007 is not 7.
      - name: message_count
        data_type: bigint
        description: Messages, with or without a temperature.
      - name: reading_count
        data_type: bigint
        description: Messages that have a temperature.
      - name: avg_temperature
        data_type: double
        description: Mean of those temperatures, in degrees; null if there are none.
      - name: min_temperature
        data_type: double
        description: The lowest of them, in degrees.
      - name: max_temperature
        data_type: double
        description: The highest of them, in degrees.
      - name: first_enqueued_at
        data_type: timestamp
        description: Time of its first message, in UTC, of those whose time is possible.
      - name: last_enqueued_at
        data_type: timestamp
        description: Time of its latest message, in UTC, of those whose time is possible.

unit_tests:
  - name: missing_temperature_is_not_a_reading_of_zero
    model: agg_device_temperature
    given:
      - input: ref('agg_telemetry_hours')
        rows:
          - {device_id: a, message_count: 3, reading_count: 3, avg_temperature: 21}
          - {device_id: b, message_count: 1, reading_count: 0, avg_temperature: null}
      - input: ref('fct_telemetry_readings')
        rows:
          - {device_id: a, temperature: 21, has_possible_time: 1}
          - {device_id: a, temperature: 23, has_possible_time: 0}
          - {device_id: a, temperature: null, has_possible_time: 0}
    expect:
      rows:
        - {device_id: a, message_count: 5, reading_count: 4, avg_temperature: 21.5}
        - {device_id: b, message_count: 1, reading_count: 0, avg_temperature: null}
