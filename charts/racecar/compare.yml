title: Laps compared

variables:
  outing: {input: select, required: true, options: {query: outings}}
  lap: {input: select, required: true, data_type: number, options: {query: lap_choices}}
  against: {input: select, required: true, options: {query: other_laps}}

queries:
  outings: |
    select outing_id from dim_outings where laps > 0 order by laps > 1 desc, started_at desc, outing_id

  # Marks are the same places only on laps that went once round, and only those have sectors.
  laps: |
    select
        *,
        concat(format('{}: {:.2f} s', lap_number, lap_seconds), ', ' || invalid_reason) as label,
        (outing_id, lap_number) in (select (outing_id, lap_number) from agg_lap_sectors) as is_once_round
    from agg_laps

  # The quickest but one comes first, to be compared with the best.
  lap_choices: |
    select lap_number as value, label from {{ queries.laps }}
    where {{ filter('outing_id', outing, none='deny') }}
    order by row_number() over (order by is_valid desc, lap_seconds, lap_number) = 2 desc, lap_number

  own: |
    select * from {{ queries.laps }}
    where {{ filter('outing_id', outing, none='deny') }} and {{ filter('lap_number', lap, none='deny') }}

  # Outings share a start line only on a circuit of the seed.
  rivals: |
    select laps.*, laps.outing_id || ' / ' || laps.lap_number as lap_key, laps.outing_id = own.outing_id as is_own_outing
    from {{ queries.laps }}, {{ queries.own }}
    where (laps.outing_id = own.outing_id or laps.circuit_name = own.circuit_name)
        and (laps.outing_id, laps.lap_number) <> (own.outing_id, own.lap_number)
        and laps.is_once_round and own.is_once_round

  other_laps: |
    select lap_key as value, outing_id || ', lap ' || label as label from {{ queries.rivals }}
    order by is_own_outing desc, is_valid desc, lap_seconds, lap_key

  other: select * from {{ queries.rivals }} where {{ filter('lap_key', against, none='deny') }}

  totals: |
    select
        count(own.lap_number) = 0 as is_empty,
        count(other.lap_number) > 0 as has_data,
        not is_empty and not has_data as is_alone,
        max(own.lap_seconds) as seconds,
        max(concat('Lap ', own.lap_number, ', ' || own.invalid_reason)) as lap,
        lap || ', ' || max(own.outing_id) as name,
        max(other.lap_seconds) as other_seconds,
        max(concat('Lap ', other.lap_number, ', ' || other.invalid_reason)) as other_lap,
        other_lap || ', ' || max(other.outing_id) as other_name,
        seconds - other_seconds as lap_lost
    from {{ queries.own }} left join {{ queries.other }} on true

  # `lost_here` is the trend over 21 marks, since a few are within the noise of the fixes.
  marks: |
    with own_marks as (select * from fct_lap_distances semi join {{ queries.own }} using (outing_id, lap_number)),
    other_marks as (select * from fct_lap_distances semi join {{ queries.other }} using (outing_id, lap_number)),
    gaps as (
        select
            own_marks.*, other_marks.speed_kmh as other_kmh,
            round(own_marks.lap_elapsed_seconds - other_marks.lap_elapsed_seconds, 3) as lost
        from own_marks join other_marks using (mark_number)
    )
    select *, 100 * regr_slope(lost, distance_m) over around as lost_here
    from gaps window around as (order by mark_number rows between 10 preceding and 10 following)

  # The one colour scale of the trace and the map, in seconds lost per 100 m.
  scale: |
    select
        greatest(quantile_cont(abs(lost_here), 0.95), 0.02) as most,
        ['#2166ac', '#4393c3', '#92c5de', '#d0d0d0', '#f4a582', '#d6604d', '#b2182b'] as colours
    from {{ queries.marks }}

  coloured: |
    select
        marks.*,
        colours[4 + round(3 * greatest(-1, least(1, coalesce(lost_here, 0) / most)))::int] as colour,
        format('{} {:.3f} s per 100 m here', if(lost_here > 0, 'Losing', 'Gaining'), abs(lost_here)) as trend
    from {{ queries.marks }}, {{ queries.scale }}

  trace: |
    select * from (
        select 'reading' as kind, round(distance_m, 1) as along, unnest([
            {panel: 'Speed', unit: 'km/h', series: name, value: speed_kmh, colour: null, note: null},
            {panel: 'Speed', unit: 'km/h', series: other_name, value: other_kmh, colour: null, note: null},
            {panel: 'Time lost so far', unit: 's', series: name, value: lost, colour: colour, note: trend}
        ], recursive := true), true as is_joined
        from {{ queries.coloured }}, {{ queries.totals }}
    )
    where value is not null order by panel, series = (select name from {{ queries.totals }}) desc, along

  track: |
    select
        'point' as kind, '' as series, mark_number as place, colour,
        (lon - median(lon) over ()) * 111195 * cos(radians(median(lat) over ())) as east,
        (lat - median(lat) over ()) * 111195 as north,
        concat_ws(chr(10), format('Distance {:,.1f} m', distance_m), format('Time lost so far: {:.3f} s', lost), trend) as note
    from {{ queries.coloured }} where lat is not null
    union all by name
    select 'key' as kind, step as place, colours[step] as colour,
        format(if(step = 1, 'Gains {:.2f}', 'Loses {:.2f} s per 100 m'), most) as note
    from {{ queries.scale }}, range(1, 8) as steps(step)
    order by place

  sectors: |
    select
        format('{}, to {:,.0f} m', sector_number, own_sectors.end_m) as "Sector",
        own_sectors.sector_seconds as "This lap (s)", other_sectors.sector_seconds as "The other (s)",
        own_sectors.sector_seconds - other_sectors.sector_seconds as "Lost (s)"
    from (from agg_lap_sectors semi join {{ queries.own }} using (outing_id, lap_number)) as own_sectors
    join (from agg_lap_sectors semi join {{ queries.other }} using (outing_id, lap_number)) as other_sectors
        using (sector_number)
    order by sector_number

charts:
  own: &seconds
    {type: kpi, query: totals, value: seconds, label: This lap (s), support: {value: lap}, style: {value: {format: .3f}}}
  other: {<<: *seconds, value: other_seconds, label: The other (s), support: {value: other_lap}}
  lost: {type: kpi, query: totals, value: lap_lost, label: Time lost (s), style: {value: {format: +.3f}}}

  trace:
    title: Along the lap
    subtitle: Time lost is blue where this lap gains on the other and red where it loses, as on the map
    type: custom
    template: trace
    query: trace
    options: {axis: Distance, axis_unit: m}
    style: {min_height: 460, max_height: 460}

  track: {title: Where time was gained and lost, type: custom, template: map, query: track}

  sectors:
    title: By sector
    type: table
    query: sectors
    style: {columns: {This lap (s): {format: .3f}, The other (s): {format: .3f}, Lost (s): {format: +.3f}}}

rows:
  - visible: {query: totals, column: is_empty}
    text: No laps to show. Drop the car's files in `landing/racecar/` and run `filemart run`.
  - visible: {query: totals, column: is_alone}
    text: Nothing to compare this lap with. It takes two laps that each went once round one circuit.
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [own, other, lost]
      - trace
      - cols: [track, sectors]
