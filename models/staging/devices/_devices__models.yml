models:
  - name: stg_devices__fields
    description: One row per field of each record of a loaded file.
  - name: stg_devices__metrics
    description: One row per filled row of the seed device_metrics, trimmed and typed.
