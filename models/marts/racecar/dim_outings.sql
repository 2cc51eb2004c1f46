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
        sum(is_valid) as valid_laps,
        min(case when is_valid = 1 then lap_seconds end) as best_lap_seconds
    from {{ ref('agg_laps') }}
    group by outing_id
),

-- With no laps, the first line that was tried: the circuit's, or else the first position.
start_lines as (
    select
        tried.*,
        row_number() over (
            partition by tried.outing_id
            order by case when laps.line_id is null then 1 else 0 end, tried.line_id
        ) as best_first
    from {{ ref('int_racecar__lines') }} as tried
    left join {{ ref('int_racecar__laps') }} as laps
        on tried.outing_id = laps.outing_id and tried.line_id = laps.line_id and laps.lap_number = 1
)

select
    outings.outing_id,
    starts.circuit_name,
    starts.start_lat,
    starts.start_lon,
    outings.started_at,
    outings.ended_at,
    cast(coalesce(laps.laps, 0) as integer) as laps,
    laps.best_lap_seconds,
    cast(coalesce(laps.valid_laps, 0) as integer) as valid_laps,
    receivers.speed_unit
from outings
left join start_lines as starts on outings.outing_id = starts.outing_id and starts.best_first = 1
left join {{ ref('int_racecar__receivers') }} as receivers
    on outings.outing_id = receivers.outing_id
left join laps on outings.outing_id = laps.outing_id
