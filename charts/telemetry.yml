title: Telemetry

variables:
  device: {input: text, placeholder: All}

queries:
  totals: |
    select
        count(*) > 0 as has_data,
        count(*) = 0 as is_empty,
        exists (from {{ queries.against_fleet }}) as has_fleet,
        not exists (from {{ queries.against_fleet }}) as no_fleet,
        count(*) as devices,
        sum(message_count) as messages,
        'Latest ' || strftime(max(last_enqueued_at), '%-d %b %Y, %H:%M UTC') as latest,
        count(*) filter (runs = 'hot') as hot,
        count(*) filter (runs = 'cold') as cold
    from agg_device_temperature left join agg_telemetry_devices_vs_fleet using (device_id)

  furthest: |
    select *, left(device_id, 80) as device
    from agg_device_temperature left join agg_telemetry_devices_vs_fleet using (device_id)
    where {{ filter('device_id', device) }}
    order by abs(avg_degrees_above_fleet) desc nulls last, device_id limit 15

  against_fleet: |
    select device, avg(avg_degrees_above_fleet) as degrees, max(runs) as "Runs"
    from {{ queries.furthest }} where runs is not null
    group by device order by degrees desc

  hours: |
    with recent as (
        select * from agg_telemetry_hours
        where hour_start in (
            select distinct hour_start from agg_telemetry_hours
            where hour_start <= make_timestamp(epoch_us(now())) order by 1 desc limit 168
        )
    )
    select hour_start as hour, 'Fleet median' as device, median(avg_temperature) as degrees
    from recent group by all
    union all
    select hour_start, 'Device ' || left(device_id, 80), avg(avg_temperature)
    from recent where device_id in (select device_id from {{ queries.furthest }} limit 3)
    group by all order by device, hour

  devices: |
    select
        device as "Device", runs as "Runs", message_count as "Messages",
        min_temperature as "Lowest (°)", avg_temperature as "Mean (°)",
        max_temperature as "Highest (°)", hot_hours as "Hours hot", cold_hours as "Hours cold",
        strftime(last_enqueued_at, '%Y-%m-%d %H:%M') || ' UTC' as "Last message"
    from {{ queries.furthest }}

charts:
  count: {type: kpi, query: totals, value: devices, label: Devices}
  messages: {type: kpi, query: totals, value: messages, label: Messages, support: {value: latest}}
  hot: {type: kpi, query: totals, value: hot, label: Running hot}
  cold: {type: kpi, query: totals, value: cold, label: Running cold}

  against_fleet:
    title: Devices against the fleet
    subtitle: Mean hourly difference from the median of the others, for the 15 furthest at most
    type: bar
    query: against_fleet
    x: device
    y: degrees
    color: Runs
    x_label: Device
    y_label: Difference from the fleet (degrees)
    style: {orientation: horizontal, overlap: full}

  hours:
    title: Temperature by hour
    subtitle: The fleet and the three devices furthest from it, in the latest 168 hours with messages
    type: line
    query: hours
    x: hour
    y: degrees
    color: device
    x_label: Hour (UTC)
    y_label: Mean temperature (degrees)

  devices:
    title: The devices furthest from the fleet
    type: table
    query: devices
    style:
      columns:
        Messages: {format: integer}
        Lowest (°): {format: .1f}
        Mean (°): {format: .1f}
        Highest (°): {format: .1f}

style:
  charts:
    category_colors:
      device:
        values: {Fleet median: dbt-grays.disabled}
      Runs:
        values: {hot: negative.solid, cold: info.solid, normal: dbt-grays.disabled}

rows:
  - visible: {query: totals, column: is_empty}
    text: >-
      No messages to show. Run `filemart receive`, or drop files in `landing/telemetry/`, and run
      `filemart run`.
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [count, messages, hot, cold]
      - cols:
          - rows:
              - {visible: {query: totals, column: has_fleet}, rows: [against_fleet]}
              - visible: {query: totals, column: no_fleet}
                text: No comparison yet. It needs two devices with temperatures in the same hour.
          - hours
      - devices
