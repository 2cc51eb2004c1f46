unit_tests:
  - name: redelivered_message_counts_once_at_its_earliest_time
    model: int_telemetry__copies
    given:
      - input: ref('stg_telemetry__messages')
        rows:
          - {message_id: m, device_id: a, load_id: 1, enqueued_at: "2024-03-01 10:05:00"}
          - {message_id: m, device_id: a, load_id: 2, enqueued_at: "2024-03-01 10:00:00"}
          - {message_id: m, device_id: a, load_id: 3, enqueued_at: "2024-03-01 10:09:00"}
          - {message_id: m, device_id: b, load_id: 3, enqueued_at: "2024-03-01 10:09:00"}
    expect:
      rows:
        - {load_id: 1, message_at: "2024-03-01 10:00:00", delivery_count: 3, is_counted: 0}
        - {load_id: 2, message_at: "2024-03-01 10:00:00", delivery_count: 3, is_counted: 1}
        - {load_id: 3, message_at: "2024-03-01 10:00:00", delivery_count: 3, is_counted: 0}

  - name: a_correction_wins_by_load_then_line_and_no_redelivery_undoes_it
    model: int_telemetry__copies
    given:
      - input: ref('stg_telemetry__messages')
        format: csv
        rows: |
          message_id,device_id,load_id,line_number,enqueued_at,temperature
          m,a,1,9,2024-03-01 10:00:00,20
          m,a,2,2,2024-03-01 10:00:00,22
          m,a,2,1,2024-03-01 10:00:00,21
          m,a,3,1,2024-03-01 10:05:00,20
    expect:
      rows:
        - {temperature: 20, load_id: 1, is_counted: 0}
        - {temperature: 22, load_id: 2, is_counted: 1}
        - {temperature: 21, load_id: 2, is_counted: 0}
        - {temperature: 20, load_id: 3, is_counted: 0}

  - name: an_id_with_other_readings_at_another_time_is_another_message
    model: int_telemetry__copies
    given:
      - input: ref('stg_telemetry__messages')
        format: csv
        rows: |
          message_id,device_id,enqueued_at,temperature
          m,a,2024-03-01 10:00:00,20
          m,a,2024-03-02 10:00:00,95
          m,a,2024-03-02 10:00:05,95
          m,a,2024-03-03 10:00:00,20
    expect:
      rows:
        - {message_at: "2024-03-01 10:00:00", temperature: 20, is_counted: 1}
        - {message_at: "2024-03-02 10:00:00", temperature: 95, is_counted: 1}
        - {message_at: "2024-03-02 10:00:00", temperature: 95, is_counted: 0}
        - {message_at: "2024-03-03 10:00:00", temperature: 20, is_counted: 1}
