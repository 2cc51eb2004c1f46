models:
  - name: dim_devices
    description: >
      One row per device type and device that any record names. Its times leave out any record
      from over a day after its own load, or from 1970.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [device_type, device_id]}}
    columns:
      - name: device_type
        data_type: varchar
        description: '{{ doc("device_type") }}'
      - name: device_id
        data_type: varchar
        description: The device, from the record or else its file's folder.
      - name: first_seen_at
        data_type: timestamp
        description: The time of its earliest record, UTC.
      - name: last_seen_at
        data_type: timestamp
        description: The time of its latest record, with a reading or not, UTC.
      - name: last_reading_at
        data_type: timestamp
        description: The time of its latest reading, UTC; null if it has none.
      - name: last_loaded_at
        data_type: timestamp
        description: When its latest file arrived, UTC.
      - name: reading_count
        data_type: bigint
        description: Its rows in fct_device_readings.
      - name: metric_count
        data_type: integer
        description: How many metrics it has readings of.

unit_tests:
  - name: any_record_with_a_possible_time_counts_as_seen
    model: dim_devices
    given:
      - input: ref('fct_device_fields')
        format: csv
        rows: |
          device_type,device_id,reading_at,load_id,field_position
          t,a,2024-06-01 10:00:00,1,1
          t,a,2024-06-01 11:00:00,1,1
          t,a,2036-06-01 11:00:00,1,1
          t,b,2024-06-01 12:00:00,1,1
      - input: ref('fct_device_readings')
        format: csv
        rows: |
          device_type,device_id,metric,reading_at,loaded_at
          t,a,m,2024-06-01 10:00:00,2024-06-01 09:00:00
          t,a,m,2036-06-01 11:00:00,2024-06-01 09:00:00
      - input: ref('stg_devices__loads')
        rows: [{load_id: 1, loaded_at: "2024-06-01 09:00:00"}]
    expect:
      format: csv
      rows: |
        device_id,last_seen_at,last_reading_at,reading_count
        a,2024-06-01 11:00:00,2024-06-01 10:00:00,2
        b,2024-06-01 12:00:00,,0
