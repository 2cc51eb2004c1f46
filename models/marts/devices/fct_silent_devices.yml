models:
  - name: fct_silent_devices
    description: >
      One row per device type and device that has no readings, or has had none for over four times
      its mean interval and over five minutes. It goes by the times in the records;
      dim_device_rhythms goes by when files arrive.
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
      - name: silence
        data_type: varchar
        description: >
          `no readings` if none of its records gave one, as when it sends only UNAVAILABLE;
          `readings stopped` if its latest records give none; `records stopped` if other devices of
          its type went on without it.
      - name: silent_since
        data_type: timestamp
        description: The time of its last reading, or else of its first record, UTC.

unit_tests:
  - name: a_device_is_silent_after_four_intervals_without_a_reading
    model: fct_silent_devices
    given:
      - input: ref('dim_devices')
        format: csv
        rows: |
          device_type,device_id,first_seen_at,last_reading_at,last_seen_at,last_loaded_at,reading_count,metric_count
          t,fast clock,2024-06-01 00:00:00,2024-06-01 23:00:00,2024-06-01 23:00:00,2024-06-01 12:00:00,24,1
          t,just in time,2024-06-01 00:00:00,2024-06-01 08:00:00,2024-06-01 08:00:00,2024-06-01 12:00:00,18,2
          t,gone,2024-06-01 00:00:00,2024-06-01 07:00:00,2024-06-01 07:00:00,2024-06-01 12:00:00,16,2
          t,broken,2024-06-01 00:00:00,2024-06-01 07:00:00,2024-06-01 12:00:00,2024-06-01 12:00:00,8,1
          t,unavailable,2024-06-01 00:00:00,,2024-06-01 12:00:00,2024-06-01 12:00:00,0,0
          t,once,2024-06-01 00:00:00,2024-06-01 00:00:00,2024-06-01 00:00:00,2024-06-01 12:00:00,1,1
          u,alone,2020-01-01 00:00:00,2020-01-01 01:00:00,2020-01-01 01:00:00,2024-06-01 12:00:00,61,1
    expect:
      rows:
        - {device_id: gone, silence: records stopped}
        - {device_id: broken, silence: readings stopped}
        - {device_id: unavailable, silence: no readings}
