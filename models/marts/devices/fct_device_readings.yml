models:
  - name: fct_device_readings
    description: >
      One row per device type, device, metric and instant. Where files or lines disagree, the
      later load wins, then the later line.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [device_type, device_id, metric, reading_at]}}
    columns:
      - name: device_type
        data_type: varchar
        description: '{{ doc("device_type") }}'
      - name: device_id
        data_type: varchar
        description: The device, from the record or else its file's folder.
      - name: metric
        data_type: varchar
        description: What was measured, as the mapping or else the file names it.
      - name: reading_at
        data_type: timestamp
        description: When it was measured, UTC.
      - name: reading_value
        data_type: double
        description: The value after scale and offset, in `unit`.
      - name: unit
        data_type: varchar
        description: The mapping's unit, else the file's; null if neither gives one.
      - name: reading_date
        data_type: date
        description: The UTC date of reading_at.
      - name: load_id
        data_type: bigint
        description: '{{ doc("load_id") }}'
      - name: loaded_at
        data_type: timestamp
        description: When its file first arrived, UTC.
      - name: device_part
        data_type: varchar
        description: >
          The probe, channel or the like that it is of, if its record names one. It starts the
          metric's name, as in inlet.temp, on a UTC day when the device has several with that metric.
      - name: is_disputed
        data_type: integer
        description: 1 if its file also has another value for this metric and instant.

unit_tests:
  - name: later_reading_wins_but_unavailable_replaces_nothing
    model: fct_device_readings
    given:
      - input: ref('fct_device_fields')
        format: csv
        rows: |
          device_type,device_id,metric,reading_at,load_id,record_number,outcome,reading_value
          t,a,m,2024-06-01 10:00:00,1,9,reading,1
          t,a,m,2024-06-01 10:00:00,2,1,reading,2
          t,a,m,2024-06-01 10:00:00,2,2,reading,3
          t,a,m,2024-06-01 10:00:00,2,3,not a number,
          u,a,m,2024-06-01 10:00:00,1,1,reading,4
      - {input: ref('stg_devices__loads'), rows: [{load_id: 1}, {load_id: 2}]}
    expect:
      rows:
        - {device_type: t, reading_value: 3, load_id: 2, is_disputed: 1}
        - {device_type: u, reading_value: 4, load_id: 1, is_disputed: 0}

  - name: several_parts_of_a_device_give_a_metric_each
    model: fct_device_readings
    given:
      - input: ref('fct_device_fields')
        format: csv
        rows: |
          device_type,device_id,metric,device_part,reading_at,load_id,outcome,reading_value
          t,a,temp,inlet,2024-06-01 10:00:00,1,reading,1
          t,a,temp,outlet,2024-06-01 10:00:00,2,reading,2
          t,b,temp,inlet,2024-06-01 10:00:00,1,reading,3
      - {input: ref('stg_devices__loads'), rows: [{load_id: 1}, {load_id: 2}]}
    expect:
      rows:
        - {metric: inlet.temp, reading_value: 1}
        - {metric: outlet.temp, reading_value: 2}
        - {metric: temp, reading_value: 3}
