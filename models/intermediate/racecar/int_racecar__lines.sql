-- The start lines to try in an outing: the nearest circuit's, and lines along the car's own path.
{{ config(materialized='table') }}

with extents as (
    select
        outing_id,
        min(lat) as south,
        max(lat) as north
    from {{ ref('int_racecar__steps') }}
    group by outing_id
),

-- The latitudes spare most circuits from being measured against every reading.
approaches as (
    select
        extents.outing_id,
        circuits.circuit_name,
        circuits.start_lat,
        circuits.start_lon,
        circuits.line_width_m,
        min({{ metres_between(
            'circuits.start_lat', 'circuits.start_lon', 'steps.lat', 'steps.lon'
        ) }}) as nearest_m
    from extents
    inner join {{ ref('stg_racecar__circuits') }} as circuits
        on circuits.start_lat between extents.south - 0.01 and extents.north + 0.01
    inner join {{ ref('int_racecar__steps') }} as steps on extents.outing_id = steps.outing_id
    where circuits.fault is null
    group by
        extents.outing_id, circuits.circuit_name, circuits.start_lat, circuits.start_lon,
        circuits.line_width_m
),

circuits as (
    select
        *,
        row_number() over (
            partition by outing_id
            order by nearest_m, start_lat, start_lon, line_width_m, circuit_name
        ) as nearest_first
    from approaches
    where nearest_m <= 200
),

-- A line is tried at the start of each stretch of the path. The early ones are short, since the
-- pits and the real line are usually near the start, and the longest log has under 200.
stretches as (
    select
        outing_id,
        {{ stretch_at('travelled_m') }} as stretch_number,
        min(step_number) as first_step,
        max(step_number) as last_step
    from {{ ref('int_racecar__steps') }}
    group by outing_id, {{ stretch_at('travelled_m') }}
),

trials as (
    select
        stretches.outing_id,
        stretches.first_step as step_number
    from stretches
    -- Beside a circuit's line the others only measure the track, for which a tenth are enough.
    where
        stretches.stretch_number % 10 = 0
        or stretches.outing_id not in (select circuits.outing_id from circuits)
    union
    -- The last position catches a lap that ends with the log.
    select
        outing_id,
        max(last_step) as step_number
    from stretches
    group by outing_id
)

select
    outing_id,
    cast(0 as bigint) as line_id,
    circuit_name,
    start_lat,
    start_lon,
    line_width_m,
    200 + line_width_m as search_m
from circuits
where nearest_first = 1
union all
select
    steps.outing_id,
    steps.step_number as line_id,
    {{ as_text('null') }} as circuit_name,
    steps.lat as start_lat,
    steps.lon as start_lon,
    30 as line_width_m,
    30 as search_m
from trials
inner join {{ ref('int_racecar__steps') }} as steps
    on trials.outing_id = steps.outing_id and trials.step_number = steps.step_number
