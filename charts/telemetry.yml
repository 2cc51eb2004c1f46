title: Telemetry
extends: ./_trace.yml

variables:
  device: {input: select, options: {query: device_ids}}
  period: {input: daterange}

queries:
  device_ids: select device_id from agg_device_temperature order by 1

  # With no period set, these include the messages that have a wrong clock, as the marts' totals do.
  messages: |
    select * from fct_telemetry_readings
    where {{ filter('device_id', device) }} and {{ filter_date_range('enqueued_at', period) }}

  totals: |
    select
        count(*) > 0 as has_data,
        count(*) = 0 as is_empty,
        count(distinct device_id) as devices,
        count(*) as messages,
        count(*) filter (has_possible_time = 0) as wrong_clocks,
        'Latest ' || strftime(max(enqueued_at) filter (has_possible_time = 1), '%-d %b %Y, %H:%M UTC') as latest,
        max(temperature) as highest,
        regexp_replace('Device ' || arg_max(device_id, temperature), '^(.{24}).{2,}', '\1…') as hottest,
        min(temperature) as lowest,
        regexp_replace('Device ' || arg_min(device_id, temperature), '^(.{24}).{2,}', '\1…') as coldest
    from {{ queries.messages }}

  compared_hours: |
    select * from agg_telemetry_hours_vs_fleet
    where {{ filter('device_id', device) }} and {{ filter_date_range('hour_start', period) }}

  hours: |
    with
    {% if device %}
    lines as (
        select 'This device' as series, enqueued_at as moment, temperature as value
        from {{ queries.messages }} where has_possible_time = 1
        union all
        select 'Fleet median, by hour', hour_start, round(fleet_temperature, 2)
        from {{ queries.compared_hours }}
    ),
    {% else %}
    lines as (
        select hour_start as moment, unnest([
            {series: 'Highest in the hour', value: max(max_temperature), note: 'Device ' || arg_max(device_id, max_temperature)},
            {series: 'Fleet median', value: round(median(avg_temperature), 2), note: null},
            {series: 'Lowest in the hour', value: min(min_temperature), note: 'Device ' || arg_min(device_id, min_temperature)}
        ], recursive := true)
        from agg_telemetry_hours where {{ filter_date_range('hour_start', period) }} group by hour_start
    ),
    {% endif %}
    readings as (select *, 'Temperature' as panel, 'degrees' as unit, epoch(moment) as along from lines)
    select * from {{ queries.over_time }} order by series, along

  odd_hours: |
    select
        strftime(hour_start, '%Y-%m-%d %H:%M UTC') as "Hour", device_id as "Device", runs as "Ran",
        degrees_above_fleet as "From the fleet (°)", hours.avg_temperature as "Mean (°)",
        min_temperature as "Lowest (°)", max_temperature as "Highest (°)",
        count(*) over () as total
    from (
        select *, row_number() over (partition by device_id, runs order by abs(degrees_above_fleet) desc, hour_start) as turn
        from {{ queries.compared_hours }} where runs <> 'normal'
    )
    join agg_telemetry_hours as hours using (device_id, hour_start)
    -- Hot and cold take turns, as do the devices of each, or a cold store would fill the list.
    order by row_number() over (partition by runs order by turn, abs(degrees_above_fleet) desc, hour_start, device_id), runs desc
    limit 100

  # The hottest and the coldest take turns, for the same reason.
  all_devices: |
    select *, if(runs is null, null, row_number() over (
        partition by avg_degrees_above_fleet > 0 order by abs(avg_degrees_above_fleet) desc, device_id
    )) as turn
    from agg_device_temperature left join agg_telemetry_devices_vs_fleet using (device_id)
    where {{ filter('device_id', device) }}

  counts: |
    select
        count(*) as devices,
        count(runs) as compared,
        count(runs) > 0 as has_fleet,
        count(runs) = 0 as no_fleet,
        count(*) filter (runs = 'hot') as hot,
        count(*) filter (runs = 'cold') as cold,
        exists (from {{ queries.compared_hours }} where runs <> 'normal') as has_odd_hours
    from {{ queries.all_devices }}

  against_fleet: |
    select device_id as device, avg_degrees_above_fleet as degrees, runs as "Runs"
    from {{ queries.all_devices }} where runs is not null
    order by turn, degrees desc limit 15

  devices: |
    select
        device_id as "Device", runs as "Runs", message_count as "Messages",
        min_temperature as "Lowest (°)", avg_temperature as "Mean (°)",
        max_temperature as "Highest (°)", hot_hours as "Hours hot", cold_hours as "Hours cold",
        strftime(last_enqueued_at, '%Y-%m-%d %H:%M UTC') as "Last message"
    from {{ queries.all_devices }}
    order by turn nulls last, avg_degrees_above_fleet desc, device_id limit 150

charts:
  count: {type: kpi, query: totals, value: devices, label: Devices}
  messages: {type: kpi, query: totals, value: messages, label: Messages, support: {value: latest}}
  highest: &degrees
    {type: kpi, query: totals, value: highest, label: Highest (°), support: {value: hottest}, style: {value: {format: ",.1f"}}}
  lowest: {<<: *degrees, value: lowest, label: Lowest (°), support: {value: coldest}}

  hours:
    title: Temperature over time
    subtitle: >-
      Long periods are thinned to their highs and lows.
      {% if queries.totals.one.wrong_clocks %}Messages with a wrong clock are left out: {{ queries.totals.one.wrong_clocks | format('integer') }}.{% endif %}
    type: custom
    template: trace
    query: hours
    style: {min_height: 340, max_height: 340}

  odd_hours:
    title: Hot and cold hours
    subtitle: >-
      {% for row in queries.odd_hours.rows[:1] %}{{ queries.odd_hours.rows | length }} of {{ row.total | format('integer') }}{% endfor %},
      hot and cold in turn, each device's furthest from the fleet first
    type: table
    query: odd_hours
    style:
      pagination: {page_rows: 10}
      columns:
        From the fleet (°): {format: +.1f}
        Mean (°): &tenths {format: .1f}
        Lowest (°): *tenths
        Highest (°): *tenths
        total: {visible: false}

  against_fleet:
    title: Against the fleet
    subtitle: >-
      Over all time: {{ queries.against_fleet.rows | length }} of {{ queries.counts.one.compared | format('integer') }}, the hottest and the coldest.
      Of them all, {{ queries.counts.one.hot }} hot and {{ queries.counts.one.cold }} cold.
    type: bar
    query: against_fleet
    x: device
    y: degrees
    color: Runs
    x_label: Device
    y_label: Mean difference from the others (degrees)
    sort: {by: degrees, order: desc}
    height: 380
    style: {orientation: horizontal, overlap: full}

  devices:
    title: Devices, over all time
    subtitle: >-
      {{ queries.devices.rows | length }} of {{ queries.counts.one.devices | format('integer') }}, the hottest and the coldest in turn
    type: table
    query: devices
    style:
      columns: {Messages: {format: integer}, Lowest (°): *tenths, Mean (°): *tenths, Highest (°): *tenths}

style:
  charts:
    category_colors:
      series:
        values:
          Highest in the hour: negative.solid
          Lowest in the hour: info.solid
          Fleet median: dbt-grays.muted
          Fleet median, by hour: dbt-grays.disabled
      Runs:
        values: {hot: negative.solid, cold: info.solid, normal: dbt-grays.disabled}

rows:
  - visible: {query: totals, column: is_empty}
    text: >-
      No messages to show. Run `filemart receive`, or drop files in `landing/telemetry/`, and run
      `filemart run`.
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [count, messages, highest, lowest]
      - hours
      - {visible: {query: counts, column: has_odd_hours}, rows: [odd_hours]}
      - {visible: {query: counts, column: has_fleet}, rows: [against_fleet]}
      - visible: {query: counts, column: no_fleet}
        text: No comparison yet. It needs two devices with temperatures in the same hour.
      - devices
