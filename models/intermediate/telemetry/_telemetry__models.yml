models:
  - name: int_telemetry__alert_readings
    description: One row per value of a message, in the shape that alerts read.
  - name: int_telemetry__ids
    description: One row per delivery that was ever loaded, with a hash of its device and id.
  - name: int_telemetry__repeated_ids
    description: >
      One row per load and hour that holds an id which came more than once, with the ledger position
      at which any of its copies last changed.
  - name: int_telemetry__reused_ids
    description: One row per id that a device gave to several messages, with the last of their loads.
  - name: int_telemetry__alert_changes
    description: The hours and loads whose messages each ledger position changed.
  - name: int_telemetry__alert_deliveries
    description: >
      One row per device and loaded file that has its messages, with the newest of them and counts
      of those that need a look.
  - name: int_telemetry__findings
    description: One row per file and cause that needs a look.
