title: Alert readings
extends: ../_trace.yml

variables:
  device: {input: select, options: {query: device_ids}}
  alert: {input: select, required: true, options: {query: alerts}}
  period: {input: daterange}

queries:
  device_ids: select distinct device_id from fct_alerts order by 1
  alerts: |
    select alert_id as value, concat(device_id, ', ', rule_id, ', ', strftime(fired_at, '%Y-%m-%d %H:%M:%S')) as label
    from fct_alerts where {{ filter('device_id', device) }} order by status = 'firing' desc, fired_at desc, alert_id

  chosen: select * from fct_alerts where {{ filter('alert_id', alert, none='deny') }}

  conditions: |
    select *, concat_ws(' ', operator, format('{:.12g}', threshold)) as test
    from {{ queries.chosen }} join (select * exclude (severity) from dim_alert_conditions) using (rule_id)

  totals: |
    select
        count(*) > 0 as has_data,
        count(*) = 0 as is_empty,
        max(severity) as severity,
        max(status) as status,
        'Until ' || strftime(max(ended_at), '%-d %b, %H:%M UTC') as ended,
        strftime(max(fired_at), '%H:%M UTC') as fired,
        strftime(max(fired_at), '%-d %b %Y') as day,
        max(if(status = 'firing' and operator = 'silent', epoch(now()), epoch(held_until)) - epoch(fired_at)) as seconds,
        coalesce(max(operator) = 'silent', false) as is_silence,
        coalesce(max(operator) <> 'silent', false) as has_readings
    from {{ queries.conditions }}

  # Unless a period is set: the alert, with half its length or six gaps on each side.
  watched: |
    with alert as (
        select *, to_seconds(greatest(epoch(held_until - met_since) / 2, 6 * max(max_gap_seconds) over ())) as margin
        from {{ queries.conditions }}
    )
    select * from alert join fct_watched_readings using (condition_id, device_id)
    where {{ filter_date_range('reading_at', period) }}
        {% if not period %}and reading_at between met_since - margin and held_until + margin{% endif %}

  # Two conditions on one metric share its panel.
  trace: |
    with readings as (
        select distinct
            lower(metric) as panel, unit, device_id as series, epoch(reading_at) as along,
            reading_value as value, max_gap_seconds as longest_gap
        from {{ queries.watched }}
    )
    select * from {{ queries.over_time }}
    union all by name
    select 'threshold' as kind, lower(metric) as panel, threshold as value, test as note from {{ queries.conditions }}
    union all by name
    select 'period' as kind, epoch(met_since) as along, epoch(fired_at) as until, 'warning' as tone,
        strftime(met_since, 'Met from %-d %b %Y, %H:%M:%S UTC, and not yet held') as note
    from {{ queries.chosen }} where met_since < fired_at
    union all by name
    select 'period' as kind, epoch(fired_at) as along, epoch(held_until) as until, 'negative' as tone,
        strftime(fired_at, 'Firing from %-d %b %Y, %H:%M:%S') || strftime(held_until, ' to %-d %b %Y, %H:%M:%S UTC') as note
    from {{ queries.chosen }}
    order by panel, unit, along

  summary: |
    select
        metric || ' ' || test as "Condition", hold_seconds as "Hold", count(*) as "Readings that met it",
        concat_ws(' ', format('{:,.6g} to {:,.6g}', min(reading_value), max(reading_value)), max(unit)) as "Their range"
    from {{ queries.conditions }} join fct_watched_readings using (condition_id, device_id)
    where is_met = 1 and reading_at between met_since and held_until
    group by condition_id, 1, 2 order by condition_id

charts:
  status: {type: kpi, query: totals, value: status, label: Status, support: {value: severity}}
  fired: {type: kpi, query: totals, value: fired, label: Fired, support: {value: day}}
  held: {type: kpi, query: totals, value: seconds, label: Held for, support: {value: ended}, style: {value: {format: duration}}}

  trace:
    title: The readings that fired it
    subtitle: >-
      Dashed: the threshold. Amber: met, but not yet for long enough. Red: firing.
      Long periods are thinned to their highs and lows.
    type: custom
    template: trace
    query: trace
    style: {min_height: 460, max_height: 460}

  summary:
    title: Its conditions
    subtitle: From when all were met to the alert's end{{ ', whatever the period' if period else '' }}
    type: table
    query: summary
    style: {columns: {Hold: {format: duration}, Readings that met it: {format: integer}}}

rows:
  - visible: {query: totals, column: is_empty}
    text: No alerts to show. Rules are rows of `seeds/alert_rules.csv`.
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [status, fired, held]
      - {visible: {query: totals, column: has_readings}, rows: [trace, summary]}
      - visible: {query: totals, column: is_silence}
        text: This rule fires when a device's files stop coming, so no reading fired it.
