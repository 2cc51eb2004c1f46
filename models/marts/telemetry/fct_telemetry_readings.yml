models:
  - name: fct_telemetry_readings
    description: >
      One row per message of a device, however often it was delivered. It has the earliest time of
      all its copies, and the readings of its latest correction. A reading of 1e30 or more in size,
      such as the largest 32-bit float, counts as missing.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [device_id, message_id, enqueued_at]}}
    columns:
      - name: message_id
        data_type: varchar
        description: The id that the device gave the message; it may have given others the same.
      - name: device_id
        data_type: varchar
        description: >
          The device's id, as text: 007 is not 7.
      - name: temperature
        data_type: double
        description: Temperature, in the device's own degrees; null if the message has none.
      - name: light
        data_type: double
        description: Light level, in the sensor's own units; null if the message has none.
      - name: sound
        data_type: double
        description: Sound level, in the sensor's own units; null if the message has none.
      - name: enqueued_at
        data_type: timestamp
        description: The earliest time of its copies, in UTC.
      - name: properties
        data_type: varchar
        description: The message's further properties as a JSON object, if it has any.
      - name: delivery_count
        data_type: integer
        description: How many copies of the message the loaded files hold.
      - name: load_id
        data_type: bigint
        description: The load of the copy whose readings these are.
      - name: loaded_at
        data_type: timestamp
        description: When that copy was loaded, in UTC.
      - name: last_enqueued_at
        data_type: timestamp
        description: The latest time of its copies, in UTC.
      - name: has_possible_time
        data_type: integer
        description: 0 if it is dated in 1970 or earlier, or over a day after its load; else 1.

unit_tests:
  - name: repeated_id_gives_only_its_counted_copies
    model: fct_telemetry_readings
    given:
      - input: ref('stg_telemetry__messages')
        rows:
          - {message_id: m, device_id: a, temperature: 20}
          - {message_id: m, device_id: a, temperature: 21}
          - {message_id: m, device_id: b, temperature: 30}
      - input: ref('int_telemetry__copies')
        rows:
          - {message_id: m, device_id: a, temperature: 20, delivery_count: 2, is_counted: 0}
          - {message_id: m, device_id: a, temperature: 21, delivery_count: 2, is_counted: 1}
    expect:
      rows:
        - {device_id: a, temperature: 21, delivery_count: 2}
        - {device_id: b, temperature: 30, delivery_count: 1}
