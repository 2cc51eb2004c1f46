models:
  - name: fct_watched_readings
    description: >
      One row per condition of an alert rule, device and instant at which it has a reading of that
      condition's metric. An alert's readings are those of its rule and device from met_since to
      held_until. Where two types of file report one instant, the later load wins.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [condition_id, device_id, reading_at]}}
    columns:
      - name: condition_id
        data_type: varchar
        description: Joins to dim_alert_conditions, which has the rule, metric and threshold.
      - name: device_id
        data_type: varchar
        description: The device, whichever types of file its readings came in.
      - name: reading_at
        data_type: timestamp
        description: When it was measured, UTC.
      - name: hour_start
        data_type: timestamp
        description: The start of that hour.
      - name: reading_value
        data_type: double
        description: The value that was compared with the threshold, in `unit`.
      - name: unit
        data_type: varchar
        description: The reading's unit; null if it has none.
      - name: is_met
        data_type: integer
        description: 1 if the reading meets the condition, else 0.
      - name: load_id
        data_type: bigint
        description: The load that it came from, in fct_file_loads.

unit_tests:
  - name: at_one_instant_the_later_load_wins_and_then_a_breach
    model: fct_watched_readings
    given:
      - input: ref('int_alerts__readings')
        format: csv
        rows: |
          metric,device_id,reading_at,reading_value,load_id
          oil,corrected,2026-01-01 10:00:00,1,1
          oil,corrected,2026-01-01 10:00:00,8,2
          oil,disputed,2026-01-01 10:00:00,9,1
          oil,disputed,2026-01-01 10:00:00,2,1
      - input: ref('dim_alert_conditions')
        rows: [{condition_id: c, metric: oil, operator: "<", threshold: 5}]
    expect:
      rows:
        - {device_id: corrected, reading_value: 8, is_met: 0}
        - {device_id: disputed, reading_value: 2, is_met: 1}

  - name: a_condition_without_a_device_type_watches_every_type
    model: fct_watched_readings
    given:
      - input: ref('int_alerts__readings')
        rows:
          - {device_type: pump, metric: oil, reading_value: 5}
      - input: ref('dim_alert_conditions')
        rows:
          - {condition_id: any, metric: oil, operator: ">=", threshold: 5}
          - {condition_id: pumps, device_type: pump, metric: oil, operator: ">", threshold: 5}
          - {condition_id: fans, device_type: fan, metric: oil, operator: ">", threshold: 0}
    expect:
      rows:
        - {condition_id: any, is_met: 1}
        - {condition_id: pumps, is_met: 0}

  - name: a_metric_and_a_device_type_match_in_any_letter_case
    model: fct_watched_readings
    given:
      - input: ref('int_alerts__readings')
        rows: [{device_type: Pump, metric: OIL, reading_value: 5}]
      - input: ref('dim_alert_conditions')
        rows: [{device_type: PUMP, metric: Oil, operator: "=", threshold: 5}]
    expect:
      rows: [{is_met: 1}]
