models:
  - name: agg_telemetry_devices_vs_fleet
    description: >
      One row per device that has shared an hour with another, saying whether it runs hot or cold.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [device_id]}}
    columns:
      - name: device_id
        data_type: varchar
        description: >
          The device's id, as text: 007 is not 7.
      - name: hours_compared
        data_type: bigint
        description: Hours in which both it and another device reported a temperature.
      - name: hot_hours
        data_type: bigint
        description: Those in which it ran hot.
      - name: cold_hours
        data_type: bigint
        description: Those in which it ran cold.
      - name: avg_degrees_above_fleet
        data_type: double
        description: Mean of its hourly differences from the fleet; negative when it is colder.
      - name: runs
        data_type: varchar
        description: Either `hot` or `cold` if it was so in most of those hours, else `normal`.

unit_tests:
  - name: device_runs_hot_only_if_it_does_in_most_hours
    model: agg_telemetry_devices_vs_fleet
    given:
      - input: ref('agg_telemetry_hours_vs_fleet')
        rows:
          - {device_id: a, degrees_above_fleet: 30, runs: hot}
          - {device_id: a, degrees_above_fleet: 0, runs: normal}
          - {device_id: b, degrees_above_fleet: 3, runs: hot}
          - {device_id: c, degrees_above_fleet: -3, runs: cold}
    expect:
      rows:
        - {device_id: a, hot_hours: 1, avg_degrees_above_fleet: 15, runs: normal}
        - {device_id: b, hot_hours: 1, avg_degrees_above_fleet: 3, runs: hot}
        - {device_id: c, hot_hours: 0, avg_degrees_above_fleet: -3, runs: cold}
