exposures:
  - name: telemetry_board
    label: Telemetry
    type: dashboard
    description: Temperatures over time, and the devices that run hot or cold.
    owner: {name: Analytics}
    depends_on:
      - ref('agg_device_temperature')
      - ref('agg_telemetry_devices_vs_fleet')
      - ref('agg_telemetry_hours')
      - ref('agg_telemetry_hours_vs_fleet')
      - ref('fct_telemetry_readings')
