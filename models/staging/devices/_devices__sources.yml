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
            description: "`device id` or `time` for a field that identifies the record."
          - name: field_text
            data_type: varchar
            description: The value as text, without padding.
          - name: field_number
            data_type: double
            description: The value as a number, unscaled; null if it is not one.
