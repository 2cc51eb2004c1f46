models:
  - name: stg_telemetry__messages
    description: >
      One row per delivery of a message, in the files that are loaded. A huge number that stands
      for no reading is null.
    columns:
      - name: enqueued_at
        description: When the broker took this delivery, in UTC.
      - name: properties
        description: The message's further properties, as a JSON object.

  - name: stg_telemetry__changes
    description: One row per delivery that was ever loaded, withdrawn ones too.
    columns:
      - name: changed_at_position
        description: The ledger position at which its file was last loaded, reloaded or withdrawn.
