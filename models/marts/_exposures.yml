# The boards of charts/, so that dbt's lineage shows what a change to a mart reaches.
exposures:
  - name: index_board
    label: Overview
    type: dashboard
    description: The first page, with what each area holds and what needs attention.
    owner: &owner {name: Analytics}
    depends_on:
      - ref('agg_carrier_months')
      - ref('agg_device_temperature')
      - ref('agg_log_curves')
      - ref('agg_telemetry_devices_vs_fleet')
      - ref('dim_devices')
      - ref('dim_outings')
      - ref('dim_wellbores')
      - ref('fct_alerts')
      - ref('fct_file_loads')
      - ref('fct_rejected_rows')

  - name: alerts_board
    label: Alerts
    type: dashboard
    description: What is firing, and the history of alerts.
    owner: *owner
    depends_on:
      - ref('dim_alert_conditions')
      - ref('fct_alerts')

  - name: devices_board
    label: Devices
    type: dashboard
    description: Readings by type, one metric over time, silent devices and unused fields.
    owner: *owner
    depends_on:
      - ref('dim_devices')
      - ref('fct_device_readings')
      - ref('fct_unmapped_device_fields')

  - name: drilling_board
    label: Drilling
    type: dashboard
    description: Depth against days, the well's path and its log curves.
    owner: *owner
    depends_on:
      - ref('agg_log_curves')
      - ref('agg_wellbore_days')
      - ref('dim_wellbores')
      - ref('fct_log_values')
      - ref('fct_trajectory_stations')

  - name: flights_board
    label: Flights
    type: dashboard
    description: On-time rates, causes of delay and the worst cities for weather.
    owner: *owner
    depends_on:
      - ref('agg_carrier_months')
      - ref('agg_delay_causes')
      - ref('fct_flights')

  - name: loads_board
    label: Loads
    type: dashboard
    description: Files, rejected rows with their reasons, and each area's freshness.
    owner: *owner
    depends_on:
      - ref('fct_file_loads')
      - ref('fct_rejected_rows')

  - name: racecar_board
    label: Racecar
    type: dashboard
    description: The track coloured by speed, traces of one lap, and lap times.
    owner: *owner
    depends_on:
      - ref('agg_laps')
      - ref('dim_outings')
      - ref('fct_lap_readings')

  - name: telemetry_board
    label: Telemetry
    type: dashboard
    description: Each device's temperature against the fleet's.
    owner: *owner
    depends_on:
      - ref('agg_device_temperature')
      - ref('agg_telemetry_devices_vs_fleet')
      - ref('agg_telemetry_hours')
