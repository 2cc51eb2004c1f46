sources:
  - name: devices
    description: Files of any device, in any format, as records of named fields.
    loader: loaders.areas.devices
    schema: raw
    config:
      loaded_at_query: "{{ last_loaded_at(this) }}"
      freshness: {warn_after: {count: 1, period: day}}
    tables:
      - name: fields
        identifier: devices_fields
        description: One row per field of each record, whether or not a mapping uses it.
        config:
          meta:
            row_key:
              - device_type
              - device_id
              - reading_at
              - field_name
              - coalesce(record_name, '')
              - coalesce(record_part, '')
            row_values: [field_number]
        columns:
          - name: read_id
            data_type: varchar
            description: '{{ doc("read_id") }}'
          - name: line_number
            data_type: bigint
            description: '{{ doc("line_number") }}'
          - name: record_number
            data_type: bigint
            description: '{{ doc("device_record_number") }}'
          - name: device_type
            data_type: varchar
            description: '{{ doc("device_type") }}'
          - name: device_id
            data_type: varchar
            description: The record's device id, else its file's folder; null if it has neither.
          - name: reading_at
            data_type: timestamp
            description: The record's time, UTC; null if it has no time field.
          - name: xml_tag
            data_type: varchar
            description: The tag of a record from XML.
          - name: field_position
            data_type: integer
            description: '{{ doc("device_field_position") }}'
          - name: field_name
            data_type: varchar
            description: '{{ doc("device_field_name") }}'
          - name: field_role
            data_type: varchar
            description: >
              `device id`, `time`, `name`, `unit` or `bookkeeping` for a field that describes the
              record, and `value` for one that has no name of its own.
          - name: field_text
            data_type: varchar
            description: The value as text, without padding, up to 2,000 characters.
          - name: field_number
            data_type: double
            description: The value as a number, unscaled; null if it is not one.
          - name: field_unit
            data_type: varchar
            description: The unit that the file gives for it, under the header or beside the value.
          - name: field_quality
            data_type: varchar
            description: The quality or status that the file gives for it, such as `Good`.
          - name: record_name
            data_type: varchar
            description: What the record calls its value, such as a historian's tag.
          - name: record_part
            data_type: varchar
            description: '{{ doc("device_part") }}'
