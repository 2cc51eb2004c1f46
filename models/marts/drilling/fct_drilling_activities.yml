models:
  - name: fct_drilling_activities
    description: >
      One row per activity of a daily report (a drillReport or an opsReport). One that several
      reports repeat, by its start and end, is taken from the final report, or else the latest. So
      is a period that several reports cover. A plan never replaces what was done.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [report_key, activity_number]}}
    columns:
      - name: report_key
        data_type: varchar
        description: The report's object_key in fct_drilling_fields, which has its other fields.
      - name: activity_number
        data_type: integer
        description: Its place among the report's activities, from 1.
      - name: wellbore_key
        data_type: varchar
        description: Joins to dim_wellbores; null if the object names no wellbore.
      - name: well_uid
        data_type: varchar
        description: The well's uid, in lower case.
      - name: wellbore_uid
        data_type: varchar
        description: The wellbore's uid, in lower case; unique only within its well.
      - name: report_type
        data_type: varchar
        description: Either drillReport or opsReport.
      - name: report_name
        data_type: varchar
        description: Name of the report.
      - name: activity_uid
        data_type: varchar
        description: The activity's uid, in lower case.
      - name: started_at
        data_type: timestamp
        description: When it began, UTC.
      - name: ended_at
        data_type: timestamp
        description: When it ended, UTC.
      - name: activity_hours
        data_type: double
        description: >
          Its stated duration in hours, or else the time from start to end, unless those are
          reversed or one is impossible.
      - name: md_m
        data_type: double
        description: Measured depth during it, or of the hole at its end, in metres.
      - name: phase
        data_type: varchar
        description: Phase of the well, as written.
      - name: activity_code
        data_type: varchar
        description: Its standard code, or else the operator's own, in lower case.
      - name: activity_detail
        data_type: varchar
        description: What narrows that code, in lower case.
      - name: activity_state
        data_type: varchar
        description: How it ended, such as ok or fail.
      - name: state_detail
        data_type: varchar
        description: Why, such as success or equipment failure.
      - name: comments
        data_type: varchar
        description: The report's account of it.
      - name: is_plan
        data_type: integer
        description: 1 if it or its report is a plan or a model, else 0.
      - name: is_lost_time
        data_type: integer
        description: >
          1 if the report calls it unproductive, downtime, failed or an interruption, or the seed
          drilling_lost_time lists its code. 0 for a plan, and for what the report calls productive.
      - name: hours_lost
        data_type: double
        description: >
          Its hours if they were lost, less those that an earlier lost activity covers; else 0.
      - name: lost_time_cause
        data_type: varchar
        description: >
          The seed's cause for its code, or else its state_detail (stateDetailActivity), or else
          "not stated". Null unless time was lost.
      - name: load_id
        data_type: bigint
        description: The load that it came from, in fct_file_loads.

unit_tests:
  - name: time_is_lost_by_the_reports_word_or_a_listed_code
    model: fct_drilling_activities
    given:
      - input: ref('stg_drilling__lost_time')
        rows:
          - {activity_code: interruption -- repair, cause: repair}
          - {activity_code: fishing, cause: fishing}
      - input: ref('int_drilling__activities')
        format: csv
        rows: |
          activity_number,activity_hours,standard_code,activity_detail,proprietary_code,activity_state,state_detail,productive,activity_class,is_plan
          1,1,drilling,,,ok,success,,,0
          2,2,drilling,,,fail,stuck equipment,,,0
          3,3,,,interruption -- repair,ok,success,,,0
          4,4,interruption,repair,,,,,,0
          5,5,,,interruption -- other,ok,success,,,0
          6,6,fishing,,,,,,,0
          7,7,fishing,,,,,true,,0
          8,8,fishing,,,,,,,1
          9,9,,,,,,false,,0
          10,10,,,,,,,downtime,0
    expect:
      format: csv
      rows: |
        activity_number,hours_lost,lost_time_cause
        1,0,
        2,2,stuck equipment
        3,3,repair
        4,4,repair
        5,5,not stated
        6,6,fishing
        7,0,
        8,0,
        9,9,not stated
        10,10,not stated

  - name: hour_is_lost_only_once
    model: fct_drilling_activities
    given:
      - {input: ref('stg_drilling__lost_time'), rows: []}
      - input: ref('int_drilling__activities')
        format: csv
        rows: |
          activity_number,started_at,ended_at,elapsed_hours,activity_hours,activity_state
          1,2024-03-01 00:00:00,2024-03-01 12:00:00,12,12,ok
          2,2024-03-01 01:00:00,2024-03-01 05:00:00,4,4,fail
          3,2024-03-01 02:00:00,2024-03-01 03:00:00,1,1,fail
          4,2024-03-01 04:00:00,2024-03-01 08:00:00,4,4,fail
    expect:
      rows:
        - {activity_number: 1, hours_lost: 0}
        - {activity_number: 2, hours_lost: 4}
        - {activity_number: 3, hours_lost: 0}
        - {activity_number: 4, hours_lost: 3}
