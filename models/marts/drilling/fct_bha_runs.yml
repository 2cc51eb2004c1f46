models:
  - name: fct_bha_runs
    description: One row per run of a bottom hole assembly, as last delivered.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [run_key]}}
    columns:
      - name: run_key
        data_type: varchar
        description: Its object_key in fct_drilling_fields, which has its other fields.
      - name: wellbore_key
        data_type: varchar
        description: Joins to dim_wellbores; null if the object names no wellbore.
      - name: well_uid
        data_type: varchar
        description: The well's uid, in lower case.
      - name: wellbore_uid
        data_type: varchar
        description: The wellbore's uid, in lower case; unique only within its well.
      - name: run_uid
        data_type: varchar
        description: The run's uid, in lower case.
      - name: run_name
        data_type: varchar
        description: Name of the run.
      - name: string_run
        data_type: varchar
        description: The string's run number, as written.
      - name: bit_run
        data_type: varchar
        description: The bit's run number, as written.
      - name: tubular_uid
        data_type: varchar
        description: The object_uid of its assembly in fct_drilling_fields, in the same wellbore.
      - name: tubular_name
        data_type: varchar
        description: Name of that assembly.
      - name: started_at
        data_type: timestamp
        description: When the run began, UTC.
      - name: stopped_at
        data_type: timestamp
        description: When it ended, UTC.
      - name: drilling_started_at
        data_type: timestamp
        description: When the bit began to drill, UTC.
      - name: drilling_stopped_at
        data_type: timestamp
        description: When it stopped, UTC.
      - name: start_md_m
        data_type: double
        description: The shallowest hole depth of its drilling parameters, in metres.
      - name: stop_md_m
        data_type: double
        description: The deepest, in metres.
      - name: objective
        data_type: varchar
        description: What the assembly was for.
      - name: reason_for_trip
        data_type: varchar
        description: Why it was pulled.
      - name: run_status
        data_type: varchar
        description: Status of the record, such as progress or final.
      - name: item_state
        data_type: varchar
        description: Whether the run is actual, a plan or a model, if its file says.
      - name: load_id
        data_type: bigint
        description: The load that it came from, in fct_file_loads.
      - name: run_hours
        data_type: double
        description: >
          Hours from start to stop; null if either is missing or impossible, or they are reversed.
      - name: metres_drilled
        data_type: double
        description: Metres from start_md_m to stop_md_m; null if they are reversed.

unit_tests:
  - name: run_spans_its_intervals_and_has_no_hours_if_its_times_are_wrong
    model: fct_bha_runs
    given:
      - input: ref('int_drilling__operation_fields')
        format: csv
        rows: |
          object_key,object_type,field_path,time_value,measure,clock
          a,bhaRun,dTimStart,2024-03-01 00:00:00,,possible
          a,bhaRun,dTimStop,2024-03-02 06:30:00,,possible
          a,bhaRun,drillingParams/mdHoleStart,,100,
          a,bhaRun,drillingParams/mdHoleStop,,150,
          a,bhaRun,drillingParams/mdHoleStart,,150,
          a,bhaRun,drillingParams/mdHoleStop,,400,
          b,bhaRun,dTimStart,2024-03-01 00:00:00,,possible
          b,bhaRun,dTimStop,2024-02-01 00:00:00,,possible
          c,bhaRun,dTimStart,2024-03-01 00:00:00,,possible
          c,bhaRun,dTimStop,2090-01-01 00:00:00,,future
    expect:
      rows:
        - {run_key: a, run_hours: 30.5, metres_drilled: 300}
        - {run_key: b, run_hours: null, metres_drilled: null}
        - {run_key: c, run_hours: null, metres_drilled: null}
