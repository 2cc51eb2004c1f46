models:
  - name: int_devices__alert_readings
    description: One row per reading, in the shape that alerts read.
  - name: int_devices__declared_mappings
    description: One row per device type, field and name that the seed device_metrics maps.
    columns:
      - name: name_key
        description: The seed's name_value in lower case; empty for any name.
      - name: problem
        description: What is wrong with its rows in the seed; null if nothing is.
  - name: int_devices__mappings
    description: >
      One row per device type, field and name that the seed tells apart. Every field that it
      mentions has a row for any other name, and every type a row for any other field, `*`.
    columns:
      - name: divisor
        description: 1 / scale, where that is a whole number.
      - name: outcome
        description: Why such a value is no reading; null if it may be one.
  - name: int_devices__date_changes
    description: >
      One row per file that was ever loaded and hour of its records, with the ledger position of the
      file's last change.
  - name: int_devices__alert_deliveries
    description: One row per device and loaded file that has its records, with the newest of them.
  - name: int_devices__alert_changes
    description: One row per hour of records, with the ledger position of its date's last change.
  - name: int_devices__load_changes
    description: One row per device file, with the ledger position of its last change.
  - name: int_devices__file_fields
    description: One row per device file, field, name and outcome, with how many values it has.
    columns:
      - name: misdated_count
        description: The records that start with this field and have an impossible time.
      - name: unavailable_count
        description: The values that say that the device has no reading to give.
      - name: garbled_count
        description: The values that have digits but are not numbers.
  - name: int_devices__findings
    description: |
      One row per device file and cause that deserves a look.

      - `no_readings`: none of its values is a reading, and none is UNAVAILABLE, NaN, a marker or of
        bad quality.
      - `unplaced_values`: some of its numbers have no time, device or name.
      - `garbled_numbers`: a field of readings also has values such as `3.25-`.
      - `rejected_rows`: some of its records were set aside.
      - `impossible_clock`: records are dated over a day after their load, or in 1970. They stay in
        fct_device_readings, but take no part in alerts or in the times of dim_devices.
      - `lost_zeros`: its device ids lack the leading zeros that they have in other files.
  - name: int_devices__seed__findings
    description: |
      One row per row of the seed device_metrics that deserves a look.

      - `mistyped_mapping`: it cannot be used, so its field gives no readings.
      - `unmatched_mapping`: no file of its type has its field, or its type looks misspelt.
  - name: int_devices__reading__findings
    description: |
      One row per cause that shows only among the readings.

      - `conflicting_values`: a file has different values for one device, metric and instant, and
        nothing tells them apart.
      - `metric_changes_name`: a type's metric comes from several probes, but not on every day.
      - `mixed_units`: a device's metric has readings in several units. Each keeps its own.
  - name: int_devices__summary
    description: This area's one row of agg_areas.

unit_tests:
  - name: mistyped_mapping_is_named_and_spares_the_others
    model: int_devices__declared_mappings
    given:
      - input: ref('stg_devices__metrics')
        rows:
          - &sound
            type_key: t
            field_key: sound
            name_field_key: ""
            name_key: ""
            metric: m
            unit: ""
            scale: 0.1
            add_offset: 0
          - *sound
          - {<<: *sound, field_key: a, scale: null, scale_text: O.1}
          - {<<: *sound, field_key: b, name_key: fan}
          - {<<: *sound, field_key: c, name_field_key: name}
          - {<<: *sound, field_key: d}
          - {<<: *sound, field_key: d, scale: 10}
    expect:
      rows:
        - {field_key: sound, problem: null}
        - {field_key: a, problem: "scale is O.1; use a number other than 0, such as 0.1"}
        - {field_key: b, problem: name_value needs a name_field}
        - {field_key: c, problem: every name would be one metric; fill name_value or empty metric}
        - {field_key: d, problem: it has several rows that differ; keep one}

  - name: what_has_no_row_takes_the_row_for_star_or_is_unmapped
    model: int_devices__mappings
    given:
      - input: ref('int_devices__declared_mappings')
        rows:
          - {type_key: t, field_key: value, name_key: fan, name_field_key: name, scale: 0.1}
          - {type_key: t, field_key: slip, name_key: "", problem: scale is O.1}
          - {type_key: u, field_key: value, name_key: fan, name_field_key: name, scale: 2}
          - {type_key: u, field_key: "*", name_key: "", scale: 0.5}
    expect:
      rows:
        - {type_key: t, field_key: value, name_key: fan, divisor: 10, outcome: null}
        - {type_key: t, field_key: value, name_key: "", divisor: null, outcome: no mapping}
        - {type_key: t, field_key: name, name_key: "", divisor: null, outcome: name}
        - {type_key: t, field_key: slip, name_key: "", divisor: null, outcome: mistyped mapping}
        - {type_key: t, field_key: "*", name_key: "", divisor: null, outcome: no mapping}
        - {type_key: u, field_key: value, name_key: fan, divisor: null, outcome: null}
        - {type_key: u, field_key: value, name_key: "", divisor: 2, outcome: null}
        - {type_key: u, field_key: name, name_key: "", divisor: 2, outcome: name}
        - {type_key: u, field_key: "*", name_key: "", divisor: 2, outcome: null}
