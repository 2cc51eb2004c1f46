title: Drilling

variables:
  wellbore:
    input: select
    placeholder: Latest
    options: {query: options, column: wellbore_key, label_column: name}
  mnemonic: {label: Curves, input: multiselect, placeholder: Fullest, options: {query: mnemonics}}

queries:
  # Those with something to draw come first.
  wellbores: |
    select
        wellbore_key,
        left(if(count(wellbore_name) over (partition by wellbore_name) = 1, wellbore_name, wellbore_key), 80) as name,
        last_day,
        logged,
        coalesce(depth_reached_m, surveyed_m, md_m) as depth_m,
        row_number() over (
            order by sign(coalesce(days, 0)) + sign(coalesce(surveyed_m, 0)) + sign(coalesce(logged, 0)) desc,
                last_day desc nulls last, wellbore_key
        ) as place
    from dim_wellbores
    left join (
        select wellbore_key, count(*) as days, max(drilling_date) as last_day,
            max(depth_reached_m) as depth_reached_m
        from agg_wellbore_days group by all
    ) using (wellbore_key)
    left join (
        select wellbore_key, max(md_m) as surveyed_m from fct_trajectory_stations group by all
    ) using (wellbore_key)
    left join (
        select wellbore_key, count(*) as logged from agg_log_curves group by all
    ) using (wellbore_key)

  options: |
    select wellbore_key, name from {{ queries.wellbores }}
    where length(wellbore_key) <= 200 order by place limit 500

  listing: |
    select
        name as "Wellbore", depth_m as "Measured depth (m)", last_day as "Last drilled",
        coalesce(logged, 0) as "Log curves"
    from {{ queries.wellbores }} order by place limit 60

  chosen: |
    select * from {{ queries.wellbores }}
    where {{ filter('wellbore_key', wellbore) }} order by place limit 1

  totals: |
    select
        count(*) > 0 as has_data,
        count(*) = 0 as is_empty,
        (select count(*) from dim_wellbores) as wellbores,
        left(max(name), 40) as name,
        max(depth_m) as depth_m,
        (select max(tvd_m) from {{ queries.path }}) as tvd_m
    from {{ queries.chosen }}

  parts: |
    select *, not (has_days and has_path and (has_depth_logs or has_time_logs)) as lacks_some
    from (
        select
            exists (from {{ queries.days }}) as has_days,
            exists (from {{ queries.path }} where reach is not null) as has_path,
            count(max_depth_m) > 0 as has_depth_logs,
            count(*) > count(max_depth_m) as has_time_logs
        from {{ queries.curves }}
    )

  # Depths are negated so that they run down the page; the axes drop the sign again.
  days: |
    with days as (
        select name, depth_reached_m, drilling_date - min(drilling_date) over (partition by wellbore_key) + 1 as day
        from agg_wellbore_days join (
            select * from {{ queries.wellbores }} where last_day is not null
            order by wellbore_key in (select wellbore_key from {{ queries.chosen }}) desc, place limit 5
        ) using (wellbore_key)
        where depth_reached_m is not null
    )
    select name as wellbore, max(day) as day, -max(depth_reached_m) as depth
    from (select *, floor(199 * percent_rank() over (partition by name order by day)) as slice from days)
    group by name, slice order by wellbore, day

  # The deepest trajectory that is neither a plan nor a model, if there is one.
  path: |
    with stations as (
        select * from fct_trajectory_stations
        where wellbore_key in (select wellbore_key from {{ queries.chosen }}) and tvd_m is not null
    )
    select
        tvd_m, -tvd_m as depth, north_m as north, east_m as east,
        sqrt(north_m ** 2 + east_m ** 2) as reach
    from stations
    where trajectory_key = (
        select trajectory_key from stations
        order by coalesce(lower(item_state), '') in ('plan', 'model'), md_m desc, trajectory_key limit 1
    )
    qualify (count(*) over () - row_number() over (order by md_m)) % ceil(count(*) over () / 400) = 0

  varying: |
    select * from agg_log_curves
    where wellbore_key in (select wellbore_key from {{ queries.chosen }})
        and max_value > min_value and (max_depth_m is not null or last_measured_at is not null)

  mnemonics: select distinct left(mnemonic, 80) from {{ queries.varying }} order by 1 limit 500

  # The four fullest by depth and the four fullest by time, each from its fullest log.
  curves: |
    select * from (
        select * from {{ queries.varying }} where {{ filter('mnemonic', mnemonic) }}
        qualify row_number() over (
            partition by max_depth_m is null, mnemonic order by value_count desc, log_key, log_pass
        ) = 1
    )
    qualify row_number() over (partition by max_depth_m is null order by value_count desc, mnemonic) <= 4

  points: |
    with points as (
        select
            concat(left(mnemonic, 40), ' (' || nullif(left(unit, 20), '') || ')') as curve,
            depth_m, measured_at, log_value,
            floor(349 * percent_rank() over (
                partition by curve, depth_m is null order by depth_m, measured_at
            )) as slice
        from fct_log_values
        semi join (select * from {{ queries.curves }}) using (log_key, log_pass, mnemonic, occurrence, unit)
        where log_value is not null
    )
    select curve, min(depth_m) as depth, min(measured_at) as time, avg(log_value) as value
    from points group by curve, depth_m is null, slice

  logs: select curve, depth, value from {{ queries.points }} where depth is not null order by all
  time_logs: select curve, time, value from {{ queries.points }} where time is not null order by all

charts:
  wellbores: {type: kpi, query: totals, value: wellbores, label: Wellbores}
  name: {type: kpi, query: totals, value: name, label: Shown in the path and the logs}
  depth: {type: kpi, query: totals, value: depth_m, label: Its measured depth (m)}
  tvd: {type: kpi, query: totals, value: tvd_m, label: Its true vertical depth (m)}

  days:
    title: Depth against days
    subtitle: Up to five wellbores, at the end of each day
    type: line
    query: days
    x: day
    y: depth
    color: wellbore
    x_label: Day, from the first log
    y_label: Measured depth (m)
    height: 360
    style:
      axis_x: {labels: {expr: "datum.value % 1 ? '' : datum.label"}}
      axis_y: &downwards
        labels: {expr: "format(-datum.value, ',')"}
        scale: {continuous: {zero: true}}

  side:
    title: The well's path
    subtitle: From the side
    type: scatter
    query: path
    x: reach
    y: depth
    x_label: Distance from the wellhead (m)
    y_label: True vertical depth (m)
    height: 360
    style: {axis_x: &metres {labels: {format: integer}}, axis_y: *downwards, marks: {point: {size: 16}}}

  plan:
    title: The well's path
    subtitle: From above
    type: scatter
    query: path
    x: east
    y: north
    x_label: East (m)
    y_label: North (m)
    height: 360
    style: {axis_x: *metres, marks: {point: {size: 16}}}

  logs:
    title: Log curves by depth
    subtitle: Up to four, each averaged to at most 350 points
    type: line
    query: logs
    x: depth
    y: value
    x_label: Measured depth (m)
    multiples: {rows: curve, scale: independent}
    height: 440
    style: {axis_x: *metres, axis_y: {title: {visible: false}}}

  time_logs:
    title: Log curves by time
    subtitle: Up to four, each averaged to at most 350 points
    type: line
    query: time_logs
    x: time
    y: value
    x_label: Time (UTC)
    multiples: {rows: curve, scale: independent}
    height: 440
    style: {axis_y: {title: {visible: false}}}

  listing:
    title: Wellbores
    subtitle: Up to 60
    type: table
    query: listing
    style: {columns: {Measured depth (m): {format: integer}}}

rows:
  - visible: {query: totals, column: is_empty}
    text: No wellbores to show. Drop WITSML files in `landing/drilling/` and run `filemart run`.
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [wellbores, name, depth, tvd]
      - visible: {query: parts, column: lacks_some}
        text: Charts with no data for this wellbore are left out.
      - cols:
          - {visible: {query: parts, column: has_days}, width: 44%, rows: [days]}
          - {visible: {query: parts, column: has_path}, cols: [side, plan]}
      - {visible: {query: parts, column: has_depth_logs}, rows: [logs]}
      - {visible: {query: parts, column: has_time_logs}, rows: [time_logs]}
      - listing
