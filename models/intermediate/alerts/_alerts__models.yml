models:
  - name: int_alerts__readings
    description: >
      One row per reading that rules can see: those of device files, and each measure of a
      telemetry message, under the device type telemetry.
  - name: int_alerts__metrics
    description: >
      One row per device type and metric, with its newest believable reading. The newest of these
      is "now".
  - name: int_alerts__date_changes
    description: The dates whose readings each ledger position changed, in either area.
  - name: int_alerts__verdicts
    description: One row per reading and condition that watches it, saying whether it is met.
  - name: int_alerts__stretches
    description: >
      One row per stretch of a device's readings, within a UTC date, that all meet a condition or
      all fail it, with no gap longer than the condition allows.
  - name: int_alerts__runs
    description: >
      One row per run of a device's readings that meet a condition, with how it ends: recovered,
      no_data or firing.
  - name: int_alerts__holds
    description: One row per run that lasts its condition's hold, with when it is held.

unit_tests:
  - name: a_reading_from_after_its_own_load_does_not_move_now
    model: int_alerts__metrics
    given:
      - input: ref('int_alerts__readings')
        rows:
          - {reading_at: "2026-01-01 10:00:00", loaded_at: "2026-01-01 10:00:00"}
          - {reading_at: "2036-01-01 10:00:00", loaded_at: "2026-01-01 10:00:00"}
    expect:
      rows:
        - {newest_reading_at: "2026-01-01 10:00:00"}

  - name: a_condition_without_a_device_type_watches_every_type
    model: int_alerts__verdicts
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
    model: int_alerts__verdicts
    given:
      - input: ref('int_alerts__readings')
        rows: [{device_type: Pump, metric: OIL, reading_value: 5}]
      - input: ref('dim_alert_conditions')
        rows: [{device_type: PUMP, metric: Oil, operator: "=", threshold: 5}]
    expect:
      rows: [{is_met: 1}]

  - name: silence_is_never_recovery
    model: int_alerts__runs
    given:
      - input: ref('dim_alert_conditions')
        rows: [{condition_id: c, max_gap_seconds: 600}]
      - input: ref('int_alerts__metrics')
        rows: [{newest_reading_at: "2026-01-02 00:20:00"}]
      - input: ref('int_alerts__stretches')
        format: csv
        rows: |
          condition_id,device_id,first_at,last_at,is_met
          c,fails_in_time,2026-01-01 09:00:00,2026-01-01 10:00:00,1
          c,fails_in_time,2026-01-01 10:10:00,2026-01-01 10:10:00,0
          c,fails_too_late,2026-01-01 09:00:00,2026-01-01 10:00:00,1
          c,fails_too_late,2026-01-01 10:10:01,2026-01-01 10:10:01,0
          c,falls_silent,2026-01-02 00:00:00,2026-01-02 00:09:59,1
          c,goes_on,2026-01-01 23:00:00,2026-01-01 23:55:00,1
          c,goes_on,2026-01-02 00:05:00,2026-01-02 00:10:00,1
    expect:
      format: csv
      rows: |
        device_id,started_at,ended_at,status
        fails_in_time,2026-01-01 09:00:00,2026-01-01 10:10:00,recovered
        fails_too_late,2026-01-01 09:00:00,2026-01-01 10:00:00,no_data
        falls_silent,2026-01-02 00:00:00,2026-01-02 00:09:59,no_data
        goes_on,2026-01-01 23:00:00,2026-01-02 00:10:00,firing

  - name: a_run_that_recovers_just_as_its_hold_is_up_is_never_held
    model: int_alerts__holds
    given:
      - input: ref('dim_alert_conditions')
        rows: [{condition_id: c, hold_seconds: 1800}]
      - input: ref('int_alerts__runs')
        format: csv
        rows: |
          condition_id,started_at,ended_at,status
          c,2026-01-01 09:00:00,2026-01-01 09:30:00,recovered
          c,2026-01-01 10:00:00,2026-01-01 10:30:00,no_data
          c,2026-01-01 11:00:00,2026-01-01 11:29:59,firing
    expect:
      rows:
        - {held_from: "2026-01-01 10:30:00", status: no_data}
