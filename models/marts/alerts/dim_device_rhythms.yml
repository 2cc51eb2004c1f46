models:
  - name: dim_device_rhythms
    description: >
      One row per device and type of its files, with how often they come and whether one is
      overdue. Every time is that of arrival, not of the readings.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [device_type, device_id]}}
    columns:
      - name: device_type
        data_type: varchar
        description: A folder of landing/devices/, or telemetry for that area.
      - name: device_id
        data_type: varchar
        description: The device.
      - name: last_loaded_at
        data_type: timestamp
        description: When its latest file came, UTC. One that only repeats its old rows does not count.
      - name: rhythm_seconds
        data_type: double
        description: >
          Seconds from one delivery to the next. Null before the third delivery, and where the
          seed says never.
      - name: is_declared
        data_type: integer
        description: 1 if seeds/delivery_rhythms.csv gives the rhythm, 0 if it is learnt.
      - name: overdue_at
        data_type: timestamp
        description: When it is overdue if no other file has come, UTC; null with no rhythm.
      - name: is_overdue
        data_type: integer
        description: 1 once a run has found that time passed, else 0.
