title: Well logs
extends: ./_wellbores.yml

variables:
  mnemonic: {label: Curves, input: multiselect, placeholder: Fullest, options: {query: mnemonics}}
  top: {label: From depth (m), input: number}
  bottom: {label: To depth (m), input: number}
  period: {input: daterange}

queries:
  wellbore_choices: select wellbore_key as value, name as label from {{ queries.wellbores }} where curves > 0 order by place

  # Each pass of each log is a run. Files spell one curve in several cases.
  runs: |
    select
        *,
        min(mnemonic) over (partition by lower(mnemonic)) as curve,
        curve || if(occurrence > 1, ' #' || occurrence, '') as panel,
        concat(
            coalesce(log_name, log_uid),
            if(log_name is not null and count(distinct log_key) over (partition by log_name) > 1, ' (' || log_uid || ')', ''),
            if(count(distinct log_pass) over (partition by log_key) > 1, ', pass ' || log_pass, '')
        ) as run,
        case
            when max_depth_m is not null then if(index_type like '%vertical%', 'vertical depth', 'measured depth')
            when last_measured_at is not null or index_type = 'date time' then 'time'
            else 'another index'
        end as axis
    from agg_log_curves where {{ filter('wellbore_key', wellbore, none='deny') }} and value_count > 0

  mnemonics: |
    select curve as value, concat(curve, ': ' || max(curve_description)) as label
    from {{ queries.runs }} group by curve order by lower(curve)

  # Four are drawn on each axis: those that vary, and then the fullest.
  curves: |
    select
        axis, panel, unit, count(*) over (partition by axis) as curves,
        row_number() over (
            partition by axis order by max(max_value) > min(min_value) desc, sum(value_count) desc, panel, unit
        ) as place
    from {{ queries.runs }} where {{ filter('curve', mnemonic) }} and max_value is not null group by axis, panel, unit

  # agg_log_curves' ranges leave out undeclared nulls and the times of a wrong clock.
  drawn: |
    select
        axis, curves, place, panel, unit, run as series, log_value as value,
        coalesce(round(depth_m, 3), epoch(measured_at), index_value) as along, index_unit,
        coalesce(log_value not between min_value and max_value, true) as is_null_value,
        measured_at is not null and not coalesce(measured_at between first_measured_at and last_measured_at, false) as has_wrong_clock
    from {{ queries.runs }} join {{ queries.curves }} using (axis, panel, unit)
    join (
        select * replace (coalesce(unit, '') as unit), lower(mnemonic) as spelling from fct_log_values
        where {{ filter('wellbore_key', wellbore, none='deny') }}
    ) as log_values using (log_key, log_pass, occurrence, unit)
    where place <= 4 and spelling = lower(curve) and log_value is not null
        and (depth_m is null or {{ filter('depth_m', top, '>=') }} and {{ filter('depth_m', bottom, '<=') }})
        and (measured_at is null or {{ filter_date_range('measured_at', period) }})

  # One bad value must not flatten a curve, but a thin bed is no bad value. So the scale is that of the
  # values that last for three readings, and a value is off it at twenty times their spread.
  points: |
    with smoothed as (
        select *, quantile_disc(value, 0.5) filter (not is_null_value) over nearby as lasting
        from {{ queries.drawn }}
        window nearby as (partition by axis, place, series order by along rows between 2 preceding and 2 following)
    )
    select
        *,
        min(lasting) over curve as low,
        max(lasting) over curve as high,
        is_null_value or high > low and value not between low - 20 * (high - low) and high + 20 * (high - low) as is_off
    from smoothed window curve as (partition by axis, place)

  totals: |
    with axes as (
        select axis, concat(
            format('{} of {} curves, thinned to their highs and lows.', count(distinct place), max(curves)),
            ' Values off the scale are ringed: ' || nullif(count(*) filter (is_off), 0) || '.',
            ' Values with a wrong clock are left out: ' || nullif(count(*) filter (has_wrong_clock), 0) || '.'
        ) as caption
        from {{ queries.points }} group by axis
    )
    select
        max(listed) as runs,
        max(listed) = 0 {% if top or bottom or period %}or count(axis) = 0{% endif %} as is_empty,
        not is_empty as has_data,
        max(caption) filter (axis = 'measured depth') as measured, measured is not null as has_measured,
        max(caption) filter (axis = 'vertical depth') as vertical, vertical is not null as has_vertical,
        max(caption) filter (axis = 'time') as timed, timed is not null as has_timed,
        max(caption) filter (axis = 'another index') as other, other is not null as has_other
    from (select count(*) as listed from {{ queries.runs }} where {{ filter('curve', mnemonic) }}) left join axes on true

  measured: |
    with readings as (from {{ queries.points }} where axis = 'measured depth')
    select * from {{ queries.thinned }} order by panel, unit, series, along
  vertical: |
    with readings as (from {{ queries.points }} where axis = 'vertical depth')
    select * from {{ queries.thinned }} order by panel, unit, series, along
  timed: |
    with readings as (from {{ queries.points }} where axis = 'time' and not has_wrong_clock)
    select * from {{ queries.over_time }} order by panel, unit, series, along
  other: |
    with readings as (select *, 'Index in ' || index_unit as note from {{ queries.points }} where axis = 'another index')
    select * from {{ queries.thinned }} order by panel, unit, series, along

  listing: |
    select
        panel as "Curve", run as "Log", if(axis = 'another index', coalesce(index_type, axis), axis) as "By",
        coalesce(
            format('{:,.1f} to {:,.1f} m', min_depth_m, max_depth_m),
            strftime(first_measured_at, '%Y-%m-%d %H:%M to ') || strftime(last_measured_at, '%Y-%m-%d %H:%M')
        ) as "Over",
        value_count as "Values",
        coalesce(trim(format('{:,.7g} to {:,.7g} {}', min_value, max_value, unit)), 'no numbers') as "Range"
    from {{ queries.runs }} where {{ filter('curve', mnemonic) }}
    order by lower(panel), axis, min_depth_m, first_measured_at, run limit 300

charts:
  measured: &by_depth
    title: By measured depth
    subtitle: "{{ queries.totals.one.measured }}"
    type: custom
    template: trace
    query: measured
    options: {axis: Measured depth, axis_unit: m, downwards: true}
    style: {min_height: 640, max_height: 640}
  vertical:
    <<: *by_depth
    title: By true vertical depth
    subtitle: "{{ queries.totals.one.vertical }}"
    query: vertical
    options: {axis: True vertical depth, axis_unit: m, downwards: true}

  timed: &by_time
    title: By time
    subtitle: "{{ queries.totals.one.timed }}"
    type: custom
    template: trace
    query: timed
    style: {min_height: 520, max_height: 520}
  other:
    <<: *by_time
    title: By another index
    subtitle: "{{ queries.totals.one.other }}"
    query: other
    options: {axis: Index}

  listing:
    title: Curves and their runs
    subtitle: "{{ queries.listing.rows | length }} of {{ queries.totals.one.runs | format('integer') }}, at all depths and times"
    type: table
    query: listing
    style: {columns: {Values: {format: integer}}}

rows:
  - visible: {query: totals, column: is_empty}
    text: No logs to show. Drop WITSML files in `landing/drilling/` and run `filemart run`.
  - {visible: {query: totals, column: has_measured}, rows: [measured]}
  - {visible: {query: totals, column: has_vertical}, rows: [vertical]}
  - {visible: {query: totals, column: has_timed}, rows: [timed]}
  - {visible: {query: totals, column: has_other}, rows: [other]}
  - {visible: {query: totals, column: has_data}, rows: [listing]}
