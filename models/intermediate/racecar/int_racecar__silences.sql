{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

-- A second at a time, which spares sorting every reading.
with seconds as (
    select
        outing_group,
        outing_id,
        sensor,
        min(elapsed_seconds) as first_seconds,
        max(elapsed_seconds) as last_seconds
    from {{ ref('int_racecar__judged') }}
    where
        {{ in_changed_groups() }}
        and dropped_for is null and coalesce(speed, revs, oil_temp, brake_temp) is not null
    group by outing_group, outing_id, sensor, floor(elapsed_seconds)
),

gaps as (
    select
        *,
        first_seconds - lag(last_seconds) over (
            partition by outing_id, sensor order by first_seconds
        ) as gap_seconds
    from seconds
),

ranked as (
    select
        *,
        row_number() over (
            partition by outing_id, sensor order by coalesce(gap_seconds, 0)
        ) - 1 as shortest_first,
        count(gap_seconds) over (partition by outing_id, sensor) as all_gaps
    from gaps
),

sensors as (
    select
        outing_group,
        outing_id,
        sensor,
        min(first_seconds) as first_seconds,
        max(last_seconds) as last_seconds,
        coalesce(max(case
            when {{ is_median('shortest_first', 'all_gaps') }} then gap_seconds
        end), 0) as interval_seconds
    from ranked
    group by outing_group, outing_id, sensor
)

select
    outing_group,
    outing_id,
    sensor,
    {{ as_double('null') }} as from_seconds,
    first_seconds - interval_seconds as to_seconds
from sensors
union all
select
    gaps.outing_group,
    gaps.outing_id,
    gaps.sensor,
    gaps.first_seconds - gaps.gap_seconds + sensors.interval_seconds as from_seconds,
    gaps.first_seconds - sensors.interval_seconds as to_seconds
from gaps
inner join sensors on gaps.outing_id = sensors.outing_id and gaps.sensor = sensors.sensor
where gaps.gap_seconds > 5 + 2 * sensors.interval_seconds
union all
select
    outing_group,
    outing_id,
    sensor,
    last_seconds + interval_seconds as from_seconds,
    {{ as_double('null') }} as to_seconds
from sensors
