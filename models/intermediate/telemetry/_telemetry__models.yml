models:
  - name: int_telemetry__alert_readings
    description: One row per value of a message, in the shape that alerts read.
  - name: int_telemetry__ids
    description: One row per delivery that was ever loaded, with a hash of its device and id.
  - name: int_telemetry__repeated_ids
    description: >
      One row per load and hour that holds an id which came more than once, with the ledger position
      at which any of its copies last changed.
  - name: int_telemetry__copies
    description: One row per delivery of an id that came more than once, with the message that it is of.
    columns:
      - name: message_at
        description: The time of the message's first delivery.
      - name: is_counted
        description: 1 for the delivery whose readings the message has.
      - name: reuses_id
        description: 1 if it is a new message under an id that an earlier one has.
      - name: conflicts_in_file
        description: 1 on at least one of the lines of a file that share an id and time but differ.
  - name: int_telemetry__alert_changes
    description: The hours and loads whose messages each ledger position changed.
  - name: int_telemetry__alert_deliveries
    description: >
      One row per device and loaded file that has its messages, with the newest of them and a count
      of those with an impossible time.
    columns:
      - name: highest_padded_id
        description: The highest of its message ids that are numbers with leading zeros.
      - name: lowest_bare_id
        description: The lowest of those that are numbers without them.
  - name: int_telemetry__findings
    description: |
      One row per file and cause that needs a look.

      - `conflicting_values`: it has different readings under one device, id and time. The last
        line counts.
      - `impossible_clock`: messages are dated in 1970 or before, or over a day after the file came.
        They are in no hour, alert, or first or last time.
      - `doubtful_redelivery`: a device that reuses ids repeats an id and its readings over an hour
        later. That counts once.
      - `no_readings`: it has no temperature, light or sound column. Its messages count.
  - name: int_telemetry__id__findings
    description: >
      One `lost_zeros` row per file whose device or message ids lack the leading zeros that they
      have in other files.
  - name: int_telemetry__summary
    description: This area's one row of agg_areas.
