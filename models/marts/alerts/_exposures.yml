exposures:
  - name: alerts_board
    label: Alerts
    type: dashboard
    description: What is firing, and the history of alerts.
    owner: {name: Analytics}
    depends_on:
      - ref('dim_alert_conditions')
      - ref('dim_device_rhythms')
      - ref('fct_alerts')
  - name: alerts_readings_board
    label: Alert readings
    type: dashboard
    description: The readings that fired one alert.
    owner: {name: Analytics}
    depends_on:
      - ref('dim_alert_conditions')
      - ref('fct_alerts')
      - ref('fct_watched_readings')
