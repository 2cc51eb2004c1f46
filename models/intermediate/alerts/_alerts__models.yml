models:
  - name: int_alerts__readings
    description: >
      One row per reading that rules can see: those of device files, and each measure of a
      telemetry message, under the device type telemetry. None is dated in 1970, or over a day
      after its file came.
  - name: int_alerts__metric_hours
    description: One row per hour, device, type of file and metric that it reported then.
  - name: int_alerts__deliveries
    description: One row per device and loaded file that has its rows, in either area.
  - name: int_alerts__load_changes
    description: The dates whose loads each ledger position changed.
  - name: int_alerts__notable_deliveries
    description: >
      Of each device's deliveries on a date: the first two, those with its newest reading, those that
      may have been followed too late, and those from which its rhythm then is learnt.
  - name: int_alerts__rhythms
    description: >
      One row per device's latest delivery, and per earlier one whose next came late, with the
      rhythm at that time and when the next was overdue. A learnt rhythm is the longest of the last
      ten waits, where a wait counts only as far as one of the ten before it was as long. It always
      allows 5 minutes. A file that ends at the same reading as an earlier one is no delivery.
  - name: int_alerts__silences
    description: >
      One row per period in which a run found a device overdue. Files that waited in the landing
      zone while filemart was stopped make none.
  - name: int_alerts__horizons
    description: >
      One row per condition and device that it watches, with how far the device's own files reach
      and whether the next is overdue.
  - name: int_alerts__changes
    description: The hours whose readings each ledger position changed, in either area.
  - name: int_alerts__stretches
    description: >
      One row per stretch of a device's readings, within an hour, that all meet a condition or
      all fail it, with no gap longer than the condition allows.
  - name: int_alerts__holds
    description: >
      One row per run of a device's readings that meet a condition, each at most the gap after the
      one before, if it lasts for the hold. It is recovered just before a reading within the gap that
      fails. It is no_data at its last reading if the device is overdue, its next reading is later
      than the gap, or the file with its newest reading goes on that long without it. Otherwise it
      is firing.
  - name: int_alerts__silent_holds
    description: One row per period in which a device meets a silent condition.
  - name: int_alerts__findings
    description: >
      One row per row of the rules or rhythms seed that matches nothing: unmatched_rule or
      unmatched_rhythm.
  - name: int_alerts__summary
    description: This area's one row of agg_areas.

unit_tests:
  - name: a_rhythm_takes_three_deliveries_and_ignores_one_outage
    model: int_alerts__rhythms
    given:
      - input: ref('stg_alerts__rhythms')
        rows:
          - {type_key: fan, device_id: "", every_minutes: 15}
          - {type_key: fan, device_id: retired}
      - input: ref('int_alerts__notable_deliveries')
        format: csv
        rows: |
          device_type,device_id,loaded_at
          pump,history,2026-01-01 09:00:01
          pump,history,2026-01-01 09:00:02
          pump,history,2026-01-01 09:00:03
          pump,history,2026-01-01 10:00:00
          pump,hourly,2026-01-01 01:00:00
          pump,hourly,2026-01-01 02:00:00
          pump,hourly,2026-01-01 03:00:00
          pump,hourly,2026-01-01 10:00:00
          pump,quick,2026-01-01 09:58:00
          pump,quick,2026-01-01 09:59:00
          pump,quick,2026-01-01 10:00:00
          Fan,declared,2026-01-01 10:00:00
          Fan,retired,2026-01-01 10:00:00
    expect:
      rows:
        - {device_id: history, overdue_at: null}
        - {device_id: hourly, overdue_at: "2026-01-01 05:00:00"}
        - {device_id: hourly, overdue_at: "2026-01-01 12:00:00"}
        - {device_id: quick, overdue_at: "2026-01-01 10:05:00"}
        - {device_id: declared, overdue_at: "2026-01-01 10:30:00"}
        - {device_id: retired, overdue_at: null}

  - name: a_file_that_only_repeats_old_rows_is_no_delivery
    model: int_alerts__rhythms
    given:
      - input: ref('stg_alerts__rhythms')
        rows: [{type_key: pump, device_id: "", every_minutes: 60}]
      - input: ref('int_alerts__notable_deliveries')
        format: csv
        rows: |
          device_type,device_id,loaded_at,newest_reading_at
          pump,dead,2026-01-01 23:00:00,2026-01-01 22:30:00
          pump,dead,2026-01-02 00:00:00,2026-01-01 22:30:00
          pump,alive,2026-01-01 23:00:00,2026-01-01 22:30:00
          pump,alive,2026-01-02 00:00:00,2026-01-01 23:30:00
    expect:
      rows:
        - {device_id: dead, overdue_at: "2026-01-02 01:00:00"}
        - {device_id: alive, overdue_at: "2026-01-02 02:00:00"}

  - name: a_clock_that_is_ahead_does_not_carry_its_file_further
    model: int_alerts__notable_deliveries
    given:
      - input: ref('stg_alerts__rhythms')
        rows: []
      - input: ref('int_alerts__deliveries')
        format: csv
        rows: |
          device_id,load_id,loaded_at,newest_reading_at
          right,1,2026-01-01 12:00:00,2026-01-01 11:00:00
          ahead,1,2026-01-01 12:00:00,2026-01-01 14:00:00
    expect:
      rows:
        - {device_id: right, file_newest_at: "2026-01-01 11:00:00"}
        - {device_id: ahead, file_newest_at: "2026-01-01 11:00:00"}

  - name: a_device_is_judged_by_the_file_of_its_newest_reading_alone
    model: int_alerts__horizons
    given:
      - input: ref('dim_alert_conditions')
        rows: [{condition_id: c, metric: oil}]
      - input: ref('int_alerts__metric_hours')
        rows:
          - {device_type: pump, device_id: stops, metric: oil}
          - {device_type: pump, device_id: lags, metric: oil}
      - input: ref('int_alerts__silences')
        rows: []
      - input: ref('int_alerts__notable_deliveries')
        format: csv
        rows: |
          device_type,device_id,newest_reading_at,file_newest_at
          pump,stops,2026-01-01 09:00:00,2026-01-01 11:00:00
          pump,lags,2026-01-01 09:00:00,2026-01-01 11:00:00
          pump,lags,2026-01-01 10:00:00,2026-01-01 10:00:00
          pump,goes_on,2026-01-01 13:00:00,2026-01-01 13:00:00
    expect:
      rows:
        - {device_id: stops, known_until: "2026-01-01 11:00:00"}
        - {device_id: lags, known_until: "2026-01-01 10:00:00"}

  - name: a_device_is_silent_while_any_type_of_its_files_is_overdue
    model: int_alerts__silent_holds
    given:
      - input: ref('dim_alert_conditions')
        rows: [{condition_id: c, operator: silent}]
      - input: ref('int_alerts__silences')
        format: csv
        rows: |
          device_type,device_id,overdue_at,next_loaded_at,silent_until
          pump,a,2026-01-01 09:00:00,2026-01-01 11:00:00,2026-01-01 11:00:00
          fan,a,2026-01-01 10:00:00,2026-01-01 12:00:00,2026-01-01 12:00:00
          fan,a,2026-01-01 13:00:00,,2026-01-01 13:30:00
    expect:
      rows:
        - {held_from: "2026-01-01 09:00:00", held_until: "2026-01-01 12:00:00", status: recovered}
        - {held_from: "2026-01-01 13:00:00", held_until: "2026-01-01 13:30:00", status: firing}

  - name: silence_is_never_recovery
    model: int_alerts__holds
    given:
      - input: ref('dim_alert_conditions')
        rows: [{condition_id: c, hold_seconds: 0, max_gap_seconds: 600}]
      - input: ref('int_alerts__horizons')
        format: csv
        rows: |
          condition_id,device_id,known_until,is_overdue
          c,fails_in_time,2026-01-02 00:20:00,1
          c,fails_too_late,2026-01-02 00:20:00,0
          c,falls_silent,2026-01-02 00:20:00,0
          c,goes_on,2026-01-02 00:20:00,0
          c,is_overdue,2026-01-02 00:20:00,1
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
          c,is_overdue,2026-01-02 00:05:00,2026-01-02 00:20:00,1
    expect:
      format: csv
      rows: |
        device_id,met_since,held_until,status
        fails_in_time,2026-01-01 09:00:00,2026-01-01 10:10:00,recovered
        fails_too_late,2026-01-01 09:00:00,2026-01-01 10:00:00,no_data
        falls_silent,2026-01-02 00:00:00,2026-01-02 00:09:59,no_data
        goes_on,2026-01-01 23:00:00,2026-01-02 00:10:00,firing
        is_overdue,2026-01-02 00:05:00,2026-01-02 00:20:00,no_data

  - name: a_run_that_recovers_just_as_its_hold_is_up_is_never_held
    model: int_alerts__holds
    given:
      - input: ref('dim_alert_conditions')
        rows: [{condition_id: c, hold_seconds: 1800, max_gap_seconds: 600}]
      - input: ref('int_alerts__horizons')
        rows: [{condition_id: c, device_id: d, known_until: "2026-01-01 11:30:00", is_overdue: 0}]
      - input: ref('int_alerts__stretches')
        format: csv
        rows: |
          condition_id,device_id,first_at,last_at,is_met
          c,d,2026-01-01 09:00:00,2026-01-01 09:25:00,1
          c,d,2026-01-01 09:30:00,2026-01-01 09:30:00,0
          c,d,2026-01-01 10:00:00,2026-01-01 10:30:00,1
          c,d,2026-01-01 11:00:00,2026-01-01 11:29:59,1
    expect:
      rows:
        - {held_from: "2026-01-01 10:30:00", status: no_data}
