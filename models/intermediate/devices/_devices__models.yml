models:
  - name: int_device_mappings
    description: >
      One row per device type, field and name that the seed device_metrics maps, in lower case,
      with what is wrong with it, if anything.
  - name: int_device_mapped_fields
    description: >
      One row per device type and field that a mapping mentions: the field that names its values,
      whether it has a row for any name, and whether it names another's values itself.
  - name: int_device_date_changes
    description: One row per UTC date of device records, with the ledger position of its last change.
  - name: int_device_load_changes
    description: One row per device file, with the ledger position of its last change.

unit_tests:
  - name: mistyped_mapping_is_named_and_spares_the_others
    model: int_device_mappings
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
        - {field_key: sound, divisor: 10, problem: null}
        - field_key: a
          divisor: null
          problem: scale is O.1; use a number other than 0, such as 0.1
        - {field_key: b, divisor: null, problem: name_value needs a name_field}
        - field_key: c
          divisor: null
          problem: every name would be one metric; fill name_value or empty metric
        - {field_key: d, divisor: null, problem: it has several rows that differ; keep one}
