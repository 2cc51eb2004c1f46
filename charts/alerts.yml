title: Alerts

variables:
  rule: {input: select, options: {query: rule_ids}}
  device: {input: select, options: {query: device_ids}}
  period: {label: Fired, input: daterange}

queries:
  rule_ids: select distinct rule_id from dim_alert_conditions order by 1
  device_ids: |
    select device_id from fct_alerts where {{ filter('rule_id', rule) }}
    union select device_id from dim_device_rhythms where is_overdue = 1 order by 1

  # No file comes to say that a silence goes on, so it is counted up to now.
  alerts: |
    select *, if(status = 'firing' and is_silence, epoch(now()), epoch(held_until)) - epoch(fired_at) as seconds
    from (
        select *, rule_id in (select rule_id from dim_alert_conditions where operator = 'silent') as is_silence
        from fct_alerts
    )
    where {{ filter('rule_id', rule) }} and {{ filter('device_id', device) }}
        and {{ filter_date_range('fired_at', period) }}

  late: select * from dim_device_rhythms where is_overdue = 1 and {{ filter('device_id', device) }}
  conditions: select * from dim_alert_conditions where {{ filter('rule_id', rule) }}

  totals: |
    select
        *,
        alerts > 0 as has_data,
        alerts = 0 and overdue = 0 as is_empty,
        alerts = 0 as has_none,
        firing > 0 as is_firing,
        firing = 0 as is_calm,
        overdue > 0 as any_overdue,
        conditions > 0 as has_rules
    from (
        select
            count(*) as alerts,
            count(*) filter (status = 'firing') as firing,
            count(*) filter (status = 'no_data') as silent,
            count(*) filter (status = 'recovered') as recovered,
            count(distinct device_id) as devices
        from {{ queries.alerts }}
    ),
    (select count(*) as overdue from {{ queries.late }}),
    (select count(*) as conditions from {{ queries.conditions }})

  firing: |
    select
        device_id as "Device", rule_id as "Rule", severity as "Severity",
        strftime(fired_at, '%Y-%m-%d %H:%M UTC') as "Since", seconds as "Held for", alert_id
    from {{ queries.alerts }} where status = 'firing' order by fired_at desc, alert_id limit 150

  overdue: |
    select
        device_id as "Device", device_type as "Type",
        strftime(last_loaded_at, '%Y-%m-%d %H:%M UTC') as "Last file", rhythm_seconds as "Rhythm"
    from {{ queries.late }} order by last_loaded_at desc, device_type, device_id limit 150

  by_device: |
    with totals as (
        select device_id as device, status as "Status", sum(seconds) / 3600 as hours
        from {{ queries.alerts }} group by all
    )
    select *, sum(hours) over (partition by device) as total from totals
    where device in (select device from totals group by all order by sum(hours) desc, device limit 10)

  over_time: |
    with span as (
        select case
            when max(fired_at) - min(fired_at) < interval 1 day then 'hour'
            when max(fired_at) - min(fired_at) < interval 60 days then 'day'
            when max(fired_at) - min(fired_at) < interval 5 years then 'month'
            else 'year'
        end as grain
        from {{ queries.alerts }}
    )
    select grain, date_trunc(grain, fired_at) as time, status as "Status", count(*) as alerts
    from {{ queries.alerts }}, span group by all order by all

  history: |
    select
        device_id as "Device", rule_id as "Rule", status as "Status",
        strftime(fired_at, '%Y-%m-%d %H:%M UTC') as "Fired",
        strftime(ended_at, '%Y-%m-%d %H:%M UTC') as "Ended", seconds as "Held for", alert_id
    from {{ queries.alerts }} order by fired_at desc, alert_id limit 150

  rules: |
    select
        rule_id as "Rule", coalesce(device_type, 'any') as "Device type",
        concat_ws(' ', nullif(metric, ''), operator, format('{:.12g}', threshold)) as "Condition",
        hold_seconds as "Hold", max_gap_seconds as "Longest gap", severity as "Severity"
    from {{ queries.conditions }} order by condition_id limit 150

charts:
  firing_count: {type: kpi, query: totals, value: firing, label: Firing}
  silent: {type: kpi, query: totals, value: silent, label: Fell silent while firing}
  recovered: {type: kpi, query: totals, value: recovered, label: Recovered}
  devices: {type: kpi, query: totals, value: devices, label: Devices affected}

  firing:
    title: Firing now
    subtitle: "{{ queries.firing.rows | length }} of {{ queries.totals.one.firing | format('integer') }}, latest first"
    type: table
    query: firing
    style: &opens_readings
      columns:
        Device: {link: "/alerts/readings?alert={{ alert_id | urlencode }}"}
        Held for: {format: duration}
        alert_id: {visible: false}

  overdue:
    title: Overdue devices
    subtitle: >-
      {{ queries.overdue.rows | length }} of {{ queries.totals.one.overdue | format('integer') }}, latest first
      {{- ', whatever the rule or period' if rule or period else '' }}
    type: table
    query: overdue
    style: {columns: {Rhythm: {format: duration}}}

  by_device:
    title: Time in alert, by device
    subtitle: >-
      {{ [queries.totals.one.devices, 10] | min }} of {{ queries.totals.one.devices | format('integer') }}, longest first
    type: bar
    query: by_device
    x: device
    y: hours
    color: Status
    y_label: Held for (hours)
    sort: {by: total, order: desc}
    height: 300
    style:
      orientation: horizontal
      stack: zero
      endpoint_labels: {visible: false}
      axis_x: {title: {visible: false}}

  over_time:
    title: Alerts fired
    subtitle: "{% for row in queries.over_time.rows[:1] %}By {{ row.grain }}{% endfor %}"
    type: bar
    query: over_time
    x: time
    y: alerts
    color: Status
    x_label: Time (UTC)
    y_label: Alerts
    height: 300
    style:
      orientation: vertical
      stack: zero
      endpoint_labels: {visible: false}
      axis_y: {labels: {expr: "datum.value % 1 ? '' : format(datum.value, ',')"}}

  history:
    title: History
    subtitle: "{{ queries.history.rows | length }} of {{ queries.totals.one.alerts | format('integer') }}, latest first"
    type: table
    query: history
    style: *opens_readings

  rules:
    title: Conditions in force
    subtitle: >-
      {{ queries.rules.rows | length }} of {{ queries.totals.one.conditions | format('integer') }}
      {{- ', whatever the device or period' if device or period else '' }}
    type: table
    query: rules
    style: {columns: {Hold: {format: duration}, Longest gap: {format: duration}}}

style:
  charts:
    category_colors:
      Status:
        values: {firing: negative.solid, no_data: warning.solid, recovered: positive.solid}

rows:
  - visible: {query: totals, column: has_none}
    text: >-
      {% if rule or device or period %}No alert matches these filters.
      {% else %}No alerts to show. Rules are rows of `seeds/alert_rules.csv`.{% endif %}
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [firing_count, silent, recovered, devices]
      - {visible: {query: totals, column: is_firing}, rows: [firing]}
      - visible: {query: totals, column: is_calm}
        text: "{{ 'None of these alerts' if rule or device or period else 'Nothing' }} is firing now."
      - cols: [over_time, by_device]
      - history
  - {visible: {query: totals, column: any_overdue}, rows: [overdue]}
  - {visible: {query: totals, column: has_rules}, rows: [rules]}
