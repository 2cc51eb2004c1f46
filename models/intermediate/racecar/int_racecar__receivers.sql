-- Each outing's usual time between fixes, and the unit of speed that fits its positions.
{{ config(materialized='table') }}

with intervals as (
    select
        outing_id,
        interval_seconds,
        sum(count(*)) over (
            partition by outing_id order by interval_seconds rows unbounded preceding
        ) as steps_so_far,
        sum(count(*)) over (partition by outing_id) as steps
    from {{ ref('int_racecar__steps') }}
    where interval_seconds > 0
    group by outing_id, interval_seconds
),

medians as (
    select
        outing_id,
        min(interval_seconds) as interval_seconds
    from intervals
    where 2 * steps_so_far >= steps
    group by outing_id
),

-- A second's mean position, since noise would lengthen the path from fix to fix.
each_second as (
    select
        outing_id,
        avg(elapsed_seconds) as at_seconds,
        avg(lat) as lat,
        avg(lon) as lon,
        avg(speed) as speed
    from {{ ref('int_racecar__steps') }}
    group by outing_id, floor(elapsed_seconds)
),

stretches as (
    select
        *,
        at_seconds - lag(at_seconds) over (partition by outing_id order by at_seconds) as taken,
        lag(lat) over (partition by outing_id order by at_seconds) as from_lat,
        lag(lon) over (partition by outing_id order by at_seconds) as from_lon,
        lag(speed) over (partition by outing_id order by at_seconds) as from_speed
    from each_second
),

compared as (
    select
        outing_id,
        3.6 * {{ metres_between('from_lat', 'from_lon', 'lat', 'lon') }} / nullif(taken, 0)
            as measured_kmh,
        (from_speed + speed) / 2 as logged_speed
    from stretches
    where taken <= 10
),

ratios as (
    select
        outing_id,
        sum(measured_kmh) / nullif(sum(logged_speed), 0) as ratio
    from compared
    where logged_speed > 0 and measured_kmh between 10 and 500
    group by outing_id
),

units as (
    select
        outing_id,
        case
            when ratio between 0.8 and 1.25 then 'km/h'
            when ratio between 1.4 and 1.75 then 'mph'
            when ratio between 1.75 and 2.1 then 'knots'
            when ratio between 2.9 and 4.5 then 'm/s'
        end as speed_unit
    from ratios
)

select
    medians.outing_id,
    medians.interval_seconds,
    {{ as_text('units.speed_unit') }} as speed_unit,
    case units.speed_unit
        when 'km/h' then {{ as_double(1) }}
        when 'mph' then 1.609344
        when 'knots' then 1.852
        when 'm/s' then 3.6
    end as kmh_per_unit
from medians
left join units on medians.outing_id = units.outing_id
