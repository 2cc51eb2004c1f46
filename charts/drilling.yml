title: Drilling
extends: ./drilling/_wellbores.yml

queries:
  totals: |
    select
        *,
        coalesce(surveyed_tvd_m, header_tvd_m) as tvd_m,
        case tvd_m when surveyed_tvd_m then 'From its survey' when header_tvd_m then 'From its header' else 'Not known' end as tvd_source,
        name is not null as has_data,
        name is null as is_empty,
        last_day is not null as has_days,
        last_day is null as no_days,
        paths > 0 as has_path,
        paths = 0 as no_path
    from (
        select count(*) as bores, count(last_day) as drilled from {{ queries.wellbores }}
    ), (
        select
            max(tvd_m) filter (is_drilled) as surveyed_tvd_m,
            count(distinct trajectory_key) as trajectories,
            least(5, count(distinct trajectory_key) filter (tvd_m + north_m + east_m is not null)) as paths,
            count(*) filter (tvd_m + north_m + east_m is null) as unplaced
        from {{ queries.stations }}
    )
    left join {{ queries.chosen }} on true

  drawn_wellbores: |
    select * from {{ queries.wellbores }} where last_day is not null
    order by {{ filter('wellbore_key', wellbore) }} desc, place limit 5

  # A hole is as deep on a day without a log, so the lines have no gaps.
  days: |
    with readings as (
        select
            'Measured depth' as panel, 'm' as unit, name as series, round(depth_reached_m, 1) as value,
            drilling_date - min(drilling_date) over (partition by wellbore_key) + 1 as along,
            strftime(drilling_date, '%-d %b %Y') as note, 1e9 as longest_gap
        from agg_wellbore_days join {{ queries.drawn_wellbores }} using (wellbore_key)
    )
    select * from {{ queries.thinned }} order by series = (select name from {{ queries.chosen }}) desc, series, along

  stations: select * from {{ queries.surveys }} where {{ filter('wellbore_key', wellbore, none='deny') }}

  # Five trajectories, those that were drilled first, in at most 400 stations each.
  path: |
    with placed as (select * from {{ queries.stations }} where tvd_m + north_m + east_m is not null),
    trajectories as (
        select
            trajectory_key, row_number() over (order by bool_and(is_drilled) desc, max(md_m) desc, trajectory_key) as place,
            coalesce(max(trajectory_name), max(trajectory_uid), 'Trajectory') as name,
            if(bool_and(is_drilled), '', ', ' || max(item_state)) as state
        from placed group by trajectory_key qualify place <= 5
    ),
    named as (
        select *, concat(name, if(count(*) over (partition by name, state) > 1, ' ' || place, ''), state) as series
        from trajectories
    )
    select series, place, station_number, md_m, tvd_m, north_m, east_m
    from placed join named using (trajectory_key)
    window own as (partition by place order by station_number), whole as (partition by place)
    qualify row_number() over own = 1
        or (count(*) over whole - row_number() over own) % ceil(count(*) over whole / 400) = 0

  side: |
    select
        'reading' as kind, 'Distance from the wellhead' as panel, 'm' as unit, series,
        round(tvd_m, 1) as along, round(sqrt(north_m ** 2 + east_m ** 2), 1) as value,
        format('Measured depth {:,.1f} m', md_m) as note, true as is_joined
    from {{ queries.path }} order by place, station_number

  plan: |
    select
        'point' as kind, series, east_m as east, north_m as north,
        concat_ws(chr(10), series, format('Measured depth {:,.1f} m', md_m), format('East {:,.1f} m, north {:,.1f} m', east_m, north_m)) as note
    from {{ queries.path }} order by place, station_number

  listing: |
    select
        name as "Wellbore", depth_m as "Measured depth (m)", last_day as "Last drilled",
        nullif(curves, 0) as "Log curves", nullif(records, 0) as "Operations records", wellbore_key
    from {{ queries.wellbores }} order by {{ filter('wellbore_key', wellbore) }} desc, place limit 150

charts:
  depth: {type: kpi, query: totals, value: depth_m, label: Measured depth (m), support: {value: depth_source}}
  tvd: {type: kpi, query: totals, value: tvd_m, label: True vertical depth (m), support: {value: tvd_source}}
  curves: {type: kpi, query: totals, value: curves, label: Log curves}
  records: {type: kpi, query: totals, value: records, label: Operations records}

  days:
    title: Depth against days
    subtitle: >-
      At the end of each day, for {{ queries.drawn_wellbores.rows | length }} of
      {{ queries.totals.one.drilled | format('integer') }} wellbores, this one first
    type: custom
    template: trace
    query: days
    options: {axis: Day, inverted: true}
    style: &tall {min_height: 380, max_height: 380}

  side:
    title: The path from the side
    subtitle: &paths >-
      {{ queries.totals.one.paths }} of {{ queries.totals.one.trajectories }} trajectories.
      {% if queries.totals.one.unplaced %}Stations with no position are left out: {{ queries.totals.one.unplaced | format('integer') }}.{% endif %}
    type: custom
    template: trace
    query: side
    options: {axis: True vertical depth, axis_unit: m, downwards: true}
    style: *tall

  plan: {title: The path from above, subtitle: *paths, type: custom, template: map, query: plan, style: *tall}

  listing:
    title: All wellbores
    subtitle: "{{ queries.listing.rows | length }} of {{ queries.totals.one.bores | format('integer') }}, this one first"
    type: table
    query: listing
    style:
      columns:
        Wellbore: {link: "/drilling?wellbore={{ wellbore_key | urlencode }}"}
        Measured depth (m): {format: integer}
        Log curves: {format: integer, link: "/drilling/logs?wellbore={{ wellbore_key | urlencode }}"}
        Operations records: {format: integer, link: "/drilling/operations?wellbore={{ wellbore_key | urlencode }}"}
        wellbore_key: {visible: false}

rows:
  - visible: {query: totals, column: is_empty}
    text: No wellbores to show. Drop WITSML files in `landing/drilling/` and run `filemart run`.
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [depth, tvd, curves, records]
      - {visible: {query: totals, column: has_days}, rows: [days]}
      - {visible: {query: totals, column: no_days}, text: This wellbore has no log of depth by time and no reported depth.}
      - {visible: {query: totals, column: has_path}, cols: [side, plan]}
      - {visible: {query: totals, column: no_path}, text: This wellbore has no survey with positions.}
      - listing
