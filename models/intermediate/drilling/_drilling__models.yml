models:
  - name: int_drilling__wells
    description: One row per well that has a header, from the latest one delivered.
  - name: int_drilling__wellbores
    description: One row per wellbore that has a header, from the latest one delivered.
  - name: int_drilling__curves
    description: One row per curve in a loaded file, with the series of values that it adds to.
    columns:
      - name: metres_per_index_unit
        description: Null unless the index is a length in a unit of the seed.
      - name: inherited_null_number
        description: In a file of data alone, the null value that the log's latest header declares.
      - name: series_number
        description: Shared by the rows of one curve and pass whose indexes can be compared.
      - name: series_in_log
        description: The same within one log, so that other logs' files do not change it.
  - name: int_drilling__reported_stations
    description: >
      One row per survey station of a daily report, with the columns of stg_drilling__stations.
  - name: int_drilling__operation_fields
    description: One row per field of a message, BHA run or daily report.
    columns:
      - name: measure
        description: The depths, angles and durations that the marts use, in metres, degrees and hours.
      - name: clock
        description: >
          For a time: unset (1900 or earlier, or 1 January 1970), future (over a day after its file
          came, unless the object holds a plan) or possible.
  - name: int_drilling__reports
    description: One row per daily report, other than an earlier version for the same period.
    columns:
      - name: period_seconds
        description: Null if the period is not given, or comes from a wrong clock.
  - name: int_drilling__activities
    description: One row per activity of those reports that no better report repeats.
  - name: int_drilling__curve_faults
    description: One row per loaded file, curve and fault in its rows.
  - name: int_drilling__log__findings
    description: >
      One row per log file and fault in its rows. The kinds are conflicting_values (two values at
      one index), impossible_clock (before 1971, or over a day after the file came), rows_set_aside
      (a null index) and undeclared_null (-999, -999.99 or -9999).
  - name: int_drilling__conflict__findings
    description: >
      One row per file that says different things of one header, station or object. The kind is
      conflicting_values.
  - name: int_drilling__record__findings
    description: >
      One row per file and fault in its messages, runs, reports or stations. The kinds are
      unreadable_value, impossible_clock, conflicting_values (a duration over an hour off its times)
      and rows_set_aside (a station with a null depth, or a report with no period).
  - name: int_drilling__unit__findings
    description: >
      One row per file and unit that a mart needs and the seed does not list. The kind is
      unknown_unit.
  - name: int_drilling__file__findings
    description: >
      One row per file of well data that is in no mart. The kinds are reaches_no_mart (LAS, DLIS,
      LIS, other objects of version 2, or a log of only its index) and needs_reload (objects that an
      earlier release did not read).
  - name: int_drilling__alias__findings
    description: >
      One row per wellbore, known by UUID or by name, that may be the same as another, or may be
      two. The kind is same_name.
  - name: int_drilling__summary
    description: This area's one row of agg_areas.

unit_tests:
  - name: file_of_data_alone_takes_its_null_value_from_the_latest_header
    model: int_drilling__curves
    given:
      - {input: ref('stg_drilling__units'), rows: []}
      - input: ref('stg_drilling__log_curves')
        format: csv
        rows: |
          load_id,log_key,mnemonic,is_described,null_number
          1,a,GR,1,-1
          2,a,GR,1,-2
          3,a,gr,0,
          4,a,GR,0,-4
          5,b,GR,0,
    expect:
      rows:
        - {load_id: 1, inherited_null_number: null}
        - {load_id: 2, inherited_null_number: null}
        - {load_id: 3, inherited_null_number: -2}
        - {load_id: 4, inherited_null_number: null}
        - {load_id: 5, inherited_null_number: null}

  - name: latest_header_of_a_well_wins_whole
    model: int_drilling__wells
    given:
      - input: ref('stg_drilling__wells')
        rows:
          - {load_id: 1, record_number: 9, well_uid: w, well_status: drilling, country: UK}
          - {load_id: 2, record_number: 1, well_uid: w, well_status: producing}
    expect:
      rows:
        - {well_uid: w, well_status: producing, country: null}

  - name: final_report_replaces_a_preliminary_one_that_comes_later
    model: int_drilling__reports
    given:
      - input: ref('int_drilling__operation_fields')
        format: csv
        rows: |
          object_key,object_type,load_id,field_path,field_value,time_value
          a,drillReport,1,dTimStart,,2024-03-01 00:00:00
          a,drillReport,1,versionKind,final,
          b,drillReport,2,dTimStart,,2024-03-01 00:00:00
          b,drillReport,2,versionKind,preliminary,
          c,drillReport,3,dTimStart,,2024-03-02 00:00:00
          d,opsReport,4,dTim,,2024-03-02 00:00:00
          e,opsReport,5,dTim,,2024-03-02 00:00:00
    expect:
      rows: [{report_key: a}, {report_key: c}, {report_key: d}, {report_key: e}]

  - name: later_plan_does_not_replace_the_report_of_its_day
    model: int_drilling__reports
    given:
      - input: ref('int_drilling__operation_fields')
        format: csv
        rows: |
          object_key,object_type,load_id,field_path,field_value,time_value
          done,drillReport,1,dTimStart,,2024-03-01 00:00:00
          planned,drillReport,2,dTimStart,,2024-03-01 00:00:00
          planned,drillReport,2,commonData/itemState,plan,
    expect:
      rows: [{report_key: done}]

  - name: planned_activity_does_not_replace_one_that_was_done
    model: int_drilling__activities
    given:
      - input: ref('int_drilling__reports')
        rows: [{report_key: monday, precedence: 1}, {report_key: tuesday, precedence: 2}]
      - input: ref('int_drilling__operation_fields')
        format: csv
        rows: |
          object_key,item_number,field_path,field_value,time_value
          monday,1,activity/dTimStart,,2024-03-05 06:00:00
          monday,1,activity/itemState,plan,
          tuesday,1,activity/dTimStart,,2024-03-05 06:00:00
    expect:
      rows: [{report_key: tuesday, is_plan: 0}]

  - name: objects_that_an_earlier_release_did_not_read_are_one_finding
    model: int_drilling__file__findings
    given:
      - input: ref('stg_lake__loads')
        rows:
          - {area: drilling, status: not_read, reason: "not read: a rig object of version 1.3.1.1"}
          - {area: drilling, status: not_read, reason: "not read: a risk object of version 1.4.1.1"}
          - {area: drilling, status: not_read, reason: "not read: not an XML file"}
    expect:
      rows:
        - {kind: needs_reload, load_id: null}
