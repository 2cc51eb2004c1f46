title: Racecar
extends: ./_trace.yml

variables:
  outing: {input: select, required: true, options: {query: outings}}
  lap: {input: select, required: true, data_type: number, options: {query: lap_choices}}

queries:
  outings: select outing_id from dim_outings order by started_at desc nulls last, outing_id

  # The best lap comes first. Lap 0 stands for the whole outing.
  lap_choices: |
    select value, label from (
        select
            lap_number as value,
            concat(format('{}: {:.2f} s', lap_number, lap_seconds), ', ' || invalid_reason, if(seconds_off_best = 0, ', best', '')) as label,
            if(seconds_off_best = 0, 0, lap_number) as place
        from {{ queries.laps }}
        union all
        select 0, 'Whole outing', null from {{ queries.chosen }}
    )
    order by place nulls last, value

  chosen: select * from dim_outings where {{ filter('outing_id', outing, none='deny') }}
  laps: select * from agg_laps where {{ filter('outing_id', outing, none='deny') }}

  fixes: |
    select *, {{ 'lap_elapsed_seconds' if lap else 'elapsed_seconds' }} as seconds
    from fct_lap_readings join {{ queries.chosen }} using (outing_id)
    {% if lap %}where {{ filter('lap_number', lap) }}{% endif %}

  traces: |
    with readings as (
        select '' as series, round(seconds, 3) as along, unnest([
            {panel: 'Speed', unit: coalesce(speed_unit, 'logger''s unit'), value: speed},
            {panel: 'Engine speed', unit: 'rpm', value: revs},
            {panel: 'Oil temperature', unit: 'logger''s degrees', value: oil_temp},
            {panel: 'Brake temperature', unit: 'logger''s degrees', value: brake_temp}
        ], recursive := true)
        from {{ queries.fixes }}
    )
    select * from {{ queries.thinned }} order by list_position(['Speed', 'Engine speed', 'Oil temperature'], panel), along

  # In metres from the middle. A receiver without a fix reports places far away, such as 0, 0.
  places: |
    select *, abs(east) < 50000 and abs(north) < 50000 as is_near
    from (
        select
            seconds, speed, coalesce(' ' || speed_unit, '') as unit,
            (lon - median(lon) over ()) * 111195 * cos(radians(median(lat) over ())) as east,
            (lat - median(lat) over ()) * 111195 as north
        from {{ queries.fixes }}
    )

  track: |
    with near as (select * from {{ queries.places }} where is_near),
    scale as (
        select
            min(speed) as low, max(speed) as high, max(unit) as speed_unit,
            ['#30123b', '#4454c4', '#3e9bfe', '#18d6cb', '#46f783', '#a2fc3c', '#e1dc37', '#fea331', '#ef5a11', '#c22403'] as colours
        from near
    )
    select
        'point' as kind, '' as series, east, north, seconds as place,
        colours[1 + floor(9.999 * (speed - low) / (high - low + 1e-9))::int] as colour,
        concat(format('{:,.1f} s', seconds), chr(10) || format('Speed: {:.1f}{}', speed, unit)) as note
    from near, scale
    qualify (row_number() over (order by seconds) - 1) % ceil(count(*) over () / 1500) = 0
    union all by name
    select 'key' as kind, step as place, colours[step] as colour, format('{:,.0f}{}', if(step = 1, low, high), speed_unit) as note
    from scale, range(1, 11) as steps(step) where low is not null
    order by place

  lap_times: select lap_number as lap, lap_seconds as seconds from {{ queries.laps }} where is_valid = 1 order by 1

  listing: |
    select
        'Lap ' || lap_number as "Lap", lap_seconds as "Time (s)", seconds_off_best as "Off the best (s)",
        top_speed_kmh as "Top speed (km/h)", peak_revs as "Peak revs (rpm)",
        coalesce('No: ' || invalid_reason, 'Yes') as "Valid", outing_id, lap_number
    from {{ queries.laps }} order by lap_number limit 300

  totals: |
    select
        count(*) > 0 as has_data,
        count(*) = 0 as is_empty,
        -- A log of elapsed times starts in 1970.
        strftime(max(started_at) filter (year(started_at) > 1970), '%-d %b %Y') as day,
        concat_ws(', ', max(circuit_name), day) as place,
        max(laps) as laps,
        max(valid_laps) as valid_laps,
        coalesce(max(laps), 0) > 0 as has_laps,
        coalesce(max(valid_laps), 0) > 1 as has_lap_times,
        max(best_lap_seconds) as best,
        {% if lap %}'Lap ' || {{ lap }}::int{% else %}'Whole outing'{% endif %} as shown,
        (select count(*) from {{ queries.places }} where not is_near) as strays
    from {{ queries.chosen }}

  sensors: |
    select concat_ws(' or ',
        if(count(speed) = 0, 'speed', null), if(count(revs) = 0, 'engine speed', null),
        if(count(oil_temp) = 0, 'oil temperature', null), if(count(brake_temp) = 0, 'brake temperature', null)
    ) as missing
    from {{ queries.fixes }}

charts:
  laps: {type: kpi, query: totals, value: laps, label: Whole laps, support: {value: place}}
  valid: {type: kpi, query: totals, value: valid_laps, label: Valid laps}
  best: {type: kpi, query: totals, value: best, label: Best lap (s), style: {value: {format: .2f}}}
  shown: {type: kpi, query: totals, value: shown, label: Drawn below}

  track:
    title: The track, coloured by speed
    subtitle: >-
      {{ queries.totals.one.shown }}.
      {% if queries.totals.one.strays %}Fixes over 50 km away are left out: {{ queries.totals.one.strays | format('integer') }}.{% endif %}
    type: custom
    template: map
    query: track

  lap_times:
    title: Times of valid laps
    subtitle: "{{ queries.totals.one.valid_laps }} of {{ queries.totals.one.laps }}"
    type: line
    query: lap_times
    x: lap
    y: seconds
    x_label: Lap
    y_label: Lap time (s)
    style: {axis_x: {labels: {expr: "datum.value % 1 ? '' : datum.label"}}}

  traces:
    title: Traces
    subtitle: >-
      {{ queries.totals.one.shown }}, thinned to its highs and lows.
      {% if queries.sensors.one.missing %}It has no readings of {{ queries.sensors.one.missing }}.{% endif %}
    type: custom
    template: trace
    query: traces
    options: {axis: Time, axis_unit: s}
    style: {min_height: 540, max_height: 540}

  listing:
    title: The outing's laps
    subtitle: "{{ queries.listing.rows | length }} of {{ queries.totals.one.laps }}"
    type: table
    query: listing
    style:
      columns:
        Lap: {link: "/racecar/compare?outing={{ outing_id | urlencode }}&lap={{ lap_number }}"}
        Time (s): {format: .3f}
        Off the best (s): {format: +.3f}
        Top speed (km/h): {format: .1f}
        Peak revs (rpm): {format: integer}
        outing_id: {visible: false}
        lap_number: {visible: false}

rows:
  - visible: {query: totals, column: is_empty}
    text: No outings to show. Drop the car's files in `landing/racecar/` and run `filemart run`.
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [laps, valid, best, shown]
      - cols: [track, {visible: {query: totals, column: has_lap_times}, rows: [lap_times]}]
      - traces
      - {visible: {query: totals, column: has_laps}, rows: [listing]}
