models:
  - name: stg_telemetry__messages
    description: One row per delivery of a message, in the files that are loaded.
