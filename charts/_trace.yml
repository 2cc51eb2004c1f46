# Queries that turn any number of readings into the rows of templates/trace.svg.j2. A board that
# `extends` this file names a CTE `readings` and selects from one of them:
#
#   with readings as (select panel, unit, series, along, value from ...)
#   select * from {{ queries.over_time }}
#
# `along` is a number: a depth, or epoch(time). `readings` may also have a `note` for the tooltip,
# the `longest_gap` that a line may cross, and `is_off` for a value that must not set the scale.
queries:
  # Each slice of the axis keeps its lowest and highest reading, so no peak is lost and every point
  # is a real reading. A line breaks at four times its usual step.
  thinned: |
    with points as (
        select * from readings where along is not null and isfinite(value)
        union all by name
        select '' as note, null::double as longest_gap, false as is_off where false
    ),
    spans as (select min(along) as low, max(along) as high from points group by panel, unit, series),
    -- 300 slices, or fewer where over six lines overlap.
    axis as (
        select
            min(low) as origin,
            greatest((max(high) - min(low)) / 300, sum(high - low) / 1800, 1e-9) as slice_size
        from spans
    ),
    slices as (
        select
            panel, unit, series, coalesce(is_off, false) as is_off, max(longest_gap) as longest_gap,
            arg_min(point, along) as opening, arg_max(point, along) as closing,
            arg_min(point, value) as lowest, arg_max(point, value) as highest,
            (max(along) - min(along)) / nullif(count(*) - 1, 0) as inner_step
        from (select *, struct_pack(along, value, note) as point from points), axis
        group by 1, 2, 3, 4, floor((along - origin) / slice_size)
    ),
    steps as (
        select *, opening.along - lag(closing.along) over line as step
        from slices window line as (partition by panel, unit, series, is_off order by opening.along)
    ),
    breaks as (
        select *, coalesce(step > coalesce(longest_gap, 4 * usual_step), true) as starts_line
        from (
            select *, quantile_disc(coalesce(nullif(inner_step, 0), step), 0.5)
                over (partition by panel, unit, series, is_off) as usual_step
            from steps
        )
    ),
    kept as (
        select distinct panel, unit, series, is_off, starts_line, opening,
            unnest([lowest, highest, if(starts_line, opening, lowest), if(ends_line, closing, lowest)]) as point
        from (
            select *, lead(starts_line, 1, true)
                over (partition by panel, unit, series, is_off order by opening.along) as ends_line
            from breaks
        )
    )
    select
        if(is_off, 'off', 'reading') as kind, panel, unit, series,
        point.along as along, point.value as value, point.note as note,
        not (starts_line and point = opening) as is_joined
    from kept

  # The same, with each reading's time in words and the ticks of a time axis.
  over_time: |
    with timed as (
        select *, make_timestamp((along * 1e6)::bigint) as moment from {{ queries.thinned }}
    ),
    span as (select min(moment) as since, max(moment) as until from timed),
    spacing as (
        select min(step) as step
        from span, unnest([
            '1 second', '5 seconds', '15 seconds', '1 minute', '5 minutes', '15 minutes', '30 minutes',
            '1 hour', '3 hours', '6 hours', '12 hours', '1 day', '2 days', '7 days', '14 days',
            '1 month', '3 months', '1 year', '5 years', '50 years', '2000 years'
        ]::interval[]) as steps(step)
        where epoch(step) * 13 >= epoch(until - since)
    )
    select
        * exclude (moment),
        regexp_replace(strftime(moment, '%-d %b %Y, %H:%M:%S.%g'), '(:00)?\.000$', '') || ' UTC' as place
    from timed
    union all by name
    select
        'tick' as kind, epoch(tick) as along,
        case
            when step >= interval 1 month then strftime(tick, '%b %Y')
            when step >= interval 1 day then strftime(tick, '%-d %b')
            when step < interval 1 minute then strftime(tick, '%H:%M:%S')
            when since::date = until::date then strftime(tick, '%H:%M')
            else strftime(tick, '%-d %b %H:%M')
        end as place
    from span, spacing, generate_series(time_bucket(step, since), until, step) as ticks(tick)
    where tick >= since
