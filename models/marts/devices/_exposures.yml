exposures:
  - name: devices_board
    label: Devices
    type: dashboard
    description: Readings over time, silent devices and fields that gave no reading.
    owner: {name: Analytics}
    depends_on:
      - ref('dim_device_rhythms')
      - ref('dim_devices')
      - ref('fct_device_fields')
      - ref('fct_device_readings')
      - ref('fct_silent_devices')
      - ref('fct_unmapped_device_fields')
