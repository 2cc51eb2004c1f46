models:
  - name: fct_device_fields
    description: >
      One row per field of each record of a device file, mapped or not. Fields of one record share
      load_id and record_number. These are not readings, and replace none: text such as UNAVAILABLE,
      NaN or true; an empty value; a number of 1e30 or more in size; a logger's marker, such as
      -9999; and a value whose Quality, Status or Validity (`Flow Quality` for `Flow`) starts with
      Bad, or is not among its type's good_quality.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [load_id, record_number, field_position]}}
    columns:
      - name: load_id
        data_type: bigint
        description: '{{ doc("load_id") }}'
      - name: record_number
        data_type: bigint
        description: '{{ doc("device_record_number") }}'
      - name: field_position
        data_type: integer
        description: '{{ doc("device_field_position") }}'
      - name: line_number
        data_type: bigint
        description: '{{ doc("line_number") }}'
      - name: device_type
        data_type: varchar
        description: '{{ doc("device_type") }}'
      - name: device_id
        data_type: varchar
        description: The device, from the record or else its file's folder.
      - name: reading_at
        data_type: timestamp
        description: The record's time, UTC.
      - name: field_name
        data_type: varchar
        description: '{{ doc("device_field_name") }}'
      - name: field_text
        data_type: varchar
        description: The value as text, without padding, up to 2,000 characters.
      - name: field_number
        data_type: double
        description: The value as a number, unscaled; null if it is not one.
      - name: value_name
        data_type: varchar
        description: What the record calls this value, in rows of name and value.
      - name: outcome
        data_type: varchar
        description: >
          What became of the field. It is used as a `reading`, `device id`, `time`, `name` or
          `unit`, is `bookkeeping`, or is unused because of `no mapping`, `mistyped mapping`, `bad
          quality`, `not a number`, `no name`, `no device id` or `no time`.
      - name: metric
        data_type: varchar
        description: >
          The metric, if the field is a reading. With no mapping it is the field's name, or the tag
          of an XML record's text. A `value` beside a name such as TI-101 takes that name, and the
          record's other numbers become TI-101.Max.
      - name: reading_value
        data_type: double
        description: The value after scale and offset, in `unit`, if the field is a reading.
      - name: unit
        data_type: varchar
        description: >
          The mapping's unit, else the file's: from the row under a table's header, a `unit` beside
          a `value`, or a usual unit after the number, as in 230 V.
      - name: device_part
        data_type: varchar
        description: '{{ doc("device_part") }}'

unit_tests:
  - name: with_no_mapping_every_number_is_a_metric_under_its_own_name
    model: fct_device_fields
    given:
      - input: ref('stg_devices__fields')
        format: csv
        rows: |
          type_key,device_id,reading_at,field_position,own_name,field_role,field_text,field_number
          t,17,2024-06-01 10:00:00,1,device_id,device id,17,17
          t,17,2024-06-01 10:00:00,2,Speed,,3,3
          t,17,2024-06-01 10:00:00,3,Load,,UNAVAILABLE,
          t,,2024-06-01 10:00:00,4,Speed,,3,3
          t,17,,5,Speed,,3,3
      - input: ref('int_devices__mappings')
        rows: [{type_key: other, field_key: "*", name_key: "", outcome: no mapping}]
    expect:
      format: csv
      rows: |
        field_position,outcome,metric,reading_value
        1,device id,,
        2,reading,Speed,3
        3,not a number,,
        4,no device id,,
        5,no time,,

  - name: a_value_of_bad_quality_is_no_reading
    model: fct_device_fields
    given:
      - input: ref('stg_devices__fields')
        format: csv
        rows: |
          device_id,reading_at,field_position,own_name,field_number,is_bad
          17,2024-06-01 10:00:00,1,Flow,0,1
          17,2024-06-01 10:00:00,2,Level,3,0
      - {input: ref('int_devices__mappings'), rows: []}
    expect:
      rows:
        - {field_position: 1, outcome: bad quality, reading_value: null}
        - {field_position: 2, outcome: reading, reading_value: 3}

  - name: the_most_specific_mapping_gives_metric_unit_and_scale
    model: fct_device_fields
    given:
      - input: ref('stg_devices__fields')
        format: csv
        rows: |
          load_id,type_key,device_id,reading_at,record_number,field_key,field_number,field_text
          1,t,a,2024-06-01 10:00:00,1,value,3,
          1,t,a,2024-06-01 10:00:00,1,name,,Temp
          1,t,a,2024-06-01 10:00:00,2,value,3,
          1,t,a,2024-06-01 10:00:00,2,name,,Fan
          1,t,a,2024-06-01 10:00:00,3,value,3,
          1,t,a,2024-06-01 10:00:00,4,spare,3,
      - input: ref('int_devices__mappings')
        rows:
          - &any_name
            type_key: t
            field_key: value
            name_key: ""
            name_field_key: name
            scale: 2
            add_offset: 1
          - {<<: *any_name, name_key: temp, metric: heat, unit: K, divisor: 10, add_offset: 0}
          - {type_key: t, field_key: name, name_key: "", outcome: name}
          - {type_key: t, field_key: "*", name_key: "", outcome: no mapping}
    expect:
      format: csv
      rows: |
        record_number,outcome,metric,reading_value,unit
        1,reading,heat,0.3,K
        1,name,,,
        2,reading,Fan,7,
        2,name,,,
        3,no name,,,
        4,no mapping,,,
