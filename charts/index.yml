title: Overview

queries:
  totals: |
    select
        (select count(*) from fct_alerts where status = 'firing') as firing,
        count(*) filter (status = 'loaded') as files,
        coalesce('Latest ' || strftime(max(loaded_at), '%-d %b %Y, %H:%M UTC'), 'None yet') as latest,
        (select count(*) from fct_rejected_rows) as rejected,
        count(*) filter (status = 'quarantined') as quarantined
    from fct_file_loads

  areas: |
    with areas (board, holds, amount, headline) as (
        select 'flights', 'flights', sum(flights),
            format('{:.1f}% on time', 100 * sum(on_time_flights) / nullif(sum(flights_with_outcome), 0))
        from agg_carrier_months
        union all
        select 'racecar', 'outings', count(*), format('Whole laps: {:,}', sum(laps)::bigint)
        from dim_outings
        union all
        select 'telemetry', 'messages', (select sum(message_count) from agg_device_temperature),
            format('Devices running hot: {:,}, cold: {:,}', count(*) filter (runs = 'hot'), count(*) filter (runs = 'cold'))
        from agg_telemetry_devices_vs_fleet
        union all
        select 'drilling', 'wellbores', count(*),
            (select format('Log curves: {:,}', count(*)) from agg_log_curves)
        from dim_wellbores
        union all
        select 'devices', 'readings', sum(reading_count), format('Devices: {:,}', count(distinct device_id))
        from dim_devices
    )
    select
        board,
        upper(board[1]) || board[2:] as "Area",
        if(amount > 0, format('{:,} {}', amount::bigint, if(amount = 1, holds[:-2], holds)), 'No data yet') as "Holds",
        if(amount > 0, headline, null) as "At a glance",
        (
            select strftime(max(loaded_at), '%Y-%m-%d %H:%M') || ' UTC'
            from fct_file_loads where area = board and status = 'loaded'
        ) as "Latest file"
    from areas order by board

  rows_loaded: |
    select area, sum(rows_loaded) as rows from fct_file_loads where status = 'loaded' group by area

charts:
  firing: {type: kpi, query: totals, value: firing, label: Alerts firing, link: /alerts}
  files: {type: kpi, query: totals, value: files, label: Files loaded, support: {value: latest}, link: /loads}
  rejected: {type: kpi, query: totals, value: rejected, label: Rows rejected, link: /loads}
  quarantined: {type: kpi, query: totals, value: quarantined, label: Files quarantined, link: /loads}

  areas:
    title: What each area holds
    type: table
    query: areas
    style:
      columns:
        board: {visible: false}
        Area: {link: "/{{ board }}", font: {color: info.text, decoration: underline}}

  rows_loaded:
    title: Rows loaded by area
    type: bar
    query: rows_loaded
    x: area
    y: rows
    y_label: Rows
    height: 260
    style:
      axis_x: {title: {visible: false}}
      marks: {bar: {labels: {visible: true, position: above, format: integer}}}

rows:
  - cols: [firing, files, rejected, quarantined]
  - areas
  - rows_loaded
