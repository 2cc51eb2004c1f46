{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with steps as (
    select * from {{ ref('int_racecar__steps') }}
    where {{ in_changed_groups() }}
),

circuits as (
    select * from {{ ref('stg_racecar__circuits') }}
    where fault is null
),

extents as (
    select
        outing_id,
        min(lat) as south,
        max(lat) as north
    from steps
    group by outing_id
),

-- The latitudes spare most circuits from being measured against every reading.
approaches as (
    select
        steps.outing_group,
        extents.outing_id,
        circuits.circuit_name,
        circuits.start_lat,
        circuits.start_lon,
        circuits.line_width_m,
        min({{ metres_between(
            'circuits.start_lat', 'circuits.start_lon', 'steps.lat', 'steps.lon'
        ) }}) as nearest_m
    from extents
    inner join circuits on circuits.start_lat between extents.south - 0.01 and extents.north + 0.01
    inner join steps on extents.outing_id = steps.outing_id
    group by
        steps.outing_group, extents.outing_id, circuits.circuit_name, circuits.start_lat,
        circuits.start_lon, circuits.line_width_m
),

matches as (
    select
        *,
        row_number() over (
            partition by outing_id
            order by nearest_m, start_lat, start_lon, line_width_m, circuit_name
        ) as nearest_first
    from approaches
    where nearest_m <= 200
),

-- Every 25 m at first, where the pits and the real line usually are, and ever further apart, so
-- that the longest log has under 200. The last position catches a lap that ends with the log.
trials as (
    select
        outing_id,
        min(step_number) as step_number
    from steps
    group by outing_id, floor(46 * log10(1 + travelled_m / 500))
    union
    select
        outing_id,
        step_number
    from steps
    where is_end = 1
)

select
    outing_group,
    outing_id,
    cast(0 as bigint) as line_id,
    circuit_name,
    start_lat,
    start_lon,
    line_width_m,
    200 + line_width_m as search_m
from matches
where nearest_first = 1
union all
select
    steps.outing_group,
    steps.outing_id,
    steps.step_number as line_id,
    {{ as_text('null') }} as circuit_name,
    steps.lat as start_lat,
    steps.lon as start_lon,
    30 as line_width_m,
    30 as search_m
from trials
inner join steps on trials.outing_id = steps.outing_id and trials.step_number = steps.step_number
