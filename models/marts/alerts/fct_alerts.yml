models:
  - name: fct_alerts
    description: >
      One row per unbroken period in which all of a rule's conditions are held on one device id.
      Every time is that of the readings, not of their arrival, except in a rule for silence.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [alert_id]}}
    columns:
      - name: alert_id
        data_type: varchar
        description: The rule, the device and fired_at in microseconds since 1970, joined by |.
      - name: rule_id
        data_type: varchar
        description: The rule; dim_alert_conditions has its conditions.
      - name: device_id
        data_type: varchar
        description: The device, whichever types of file its readings came in.
      - name: severity
        data_type: varchar
        description: The rule's severity.
      - name: met_since
        data_type: timestamp
        description: Since when readings had met every condition, held yet or not, UTC.
      - name: fired_at
        data_type: timestamp
        description: The first instant at which every condition was held, UTC.
      - name: held_until
        data_type: timestamp
        description: >
          The same as ended_at or, while firing, how far the readings reach, UTC. For a silent rule
          that is the latest file of any device, or the last time that a run noted.
      - name: ended_at
        data_type: timestamp
        description: >
          The time of the reading that failed (recovered) or of the last before the silence
          (no_data), UTC; for a silent rule, of the file that ended it. Null while firing.
      - name: status
        data_type: varchar
        description: >
          firing, recovered or no_data, after the condition that ends first. In a tie recovered
          wins, then no_data.

unit_tests:
  - name: an_alert_lasts_while_every_condition_is_held
    model: fct_alerts
    given:
      - &two_conditions
        input: ref('dim_alert_conditions')
        rows: [{rule_id: r}, {rule_id: r}]
      - {input: ref('int_alerts__silent_holds'), rows: []}
      - input: ref('int_alerts__holds')
        format: csv
        rows: |
          rule_id,device_id,condition_id,held_from,held_until,status
          r,overlap,a,2026-01-01 10:00:00,2026-01-01 11:00:00,no_data
          r,overlap,b,2026-01-01 10:30:00,2026-01-01 12:00:00,recovered
          r,just_missed,a,2026-01-01 10:00:00,2026-01-01 11:00:00,recovered
          r,just_missed,b,2026-01-01 11:00:00,2026-01-01 12:00:00,firing
          r,alone,a,2026-01-01 10:00:00,2026-01-01 11:00:00,firing
    expect:
      format: csv
      rows: |
        alert_id,fired_at,ended_at,status
        r|overlap|1767263400000000,2026-01-01 10:30:00,2026-01-01 11:00:00,no_data

  - name: recovered_wins_a_tie_and_firing_loses_it
    model: fct_alerts
    given:
      - *two_conditions
      - {input: ref('int_alerts__silent_holds'), rows: []}
      - input: ref('int_alerts__holds')
        format: csv
        rows: |
          rule_id,device_id,condition_id,held_from,held_until,status
          r,one,a,2026-01-01 10:00:00,2026-01-01 11:00:00,no_data
          r,one,b,2026-01-01 10:00:00,2026-01-01 11:00:00,recovered
          r,two,a,2026-01-01 10:00:00,2026-01-01 11:00:00,firing
          r,two,b,2026-01-01 10:00:00,2026-01-01 11:00:00,no_data
    expect:
      rows:
        - {device_id: one, status: recovered}
        - {device_id: two, status: no_data}
