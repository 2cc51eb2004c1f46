seeds:
  - name: device_types
    description: >
      One row per device type whose files need explaining. Fill only what a file does not show by
      itself. A mistyped row quarantines its own type's files, and no others. The manual's page on
      devices describes the columns.
    config:
      # Only the loader reads it. dbt would fail every build over one row's stray comma.
      enabled: false

  - name: device_fields
    description: >
      One row per usual name of a field, for all types. The first row that fits a field decides.
      Rows that you add apply to new files, and to others after a reload.
    config:
      enabled: false  # only the loader reads it
    columns:
      - name: field
        description: >
          The name, in any case or punctuation. It also fits the end of a nested name, and a.* fits
          everything inside a.
      - name: role
        description: |
          What such a field is.

          - `device id`: the device.
          - `sender`: the device, if the message's body names none.
          - `possible device id`: the device as a last resort, and otherwise a part.
          - `time`, `date`: the time, or its date.
          - `arrival time`: the time, if the message's body has none.
          - `value`, `unit`: a value that another field names, or its unit.
          - `name`: the name of a value, and otherwise a part.
          - `kind`: the name of a value, and otherwise plain text.
          - `part`: what tells a device's probes or channels apart, unless it is a number.
          - `remark`: text that never tells records apart.
          - `bookkeeping`: no metric, unless device_metrics has a row for it.
          - `header`: bookkeeping where it stands outside the records, even beside their time.
      - name: beside
        description: If filled, the row applies only to records that also have this field.
      - name: note
        description: Your remarks.

  - name: device_metrics
    description: >
      One row per field that gives a metric. A type with no rows here has every numeric field as a
      metric under its own name. Once it has a row, only its mapped fields are readings. Fields and
      names match in any case.
    config:
      # All text, so that a slip is reported by row and does not fail the seed's load.
      column_types:
        device_type: varchar
        field: varchar
        name_field: varchar
        name_value: varchar
        metric: varchar
        unit: varchar
        scale: varchar
        add_offset: varchar
    columns:
      - name: device_type
        description: A folder of landing/devices/.
      - name: field
        description: The field that holds the value, or * for every field without a row of its own.
      - name: name_field
        description: The field that says what the value is, if another field does.
      - name: name_value
        description: The text of name_field that this row is for. Empty means any other.
      - name: metric
        description: The metric's name. Empty means the text of name_field, or else the field's name.
      - name: unit
        description: The metric's unit, after scaling.
      - name: scale
        description: What the value is multiplied by. Empty means 1.
      - name: add_offset
        description: What is added after scaling. Empty means 0.
