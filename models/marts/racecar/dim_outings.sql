with outings as (
    select
        outing_id,
        min(started_at) as started_at,
        max(last_time) as ended_at
    from {{ ref('int_racecar__sensors') }}
    group by outing_id
),

laps as (
    select
        outing_id,
        count(*) as laps,
        min(lap_seconds) as best_lap_seconds
    from {{ ref('agg_laps') }}
    group by outing_id
)

select
    outings.outing_id,
    starts.circuit_name,
    starts.start_lat,
    starts.start_lon,
    outings.started_at,
    outings.ended_at,
    cast(coalesce(laps.laps, 0) as integer) as laps,
    laps.best_lap_seconds
from outings
left join {{ ref('int_racecar__start_lines') }} as starts on outings.outing_id = starts.outing_id
left join laps on outings.outing_id = laps.outing_id
