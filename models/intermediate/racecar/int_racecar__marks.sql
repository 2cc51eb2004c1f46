-- Laps are compared at 300 evenly spaced marks. Each is interpolated on the step that it is on.
{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

{{ with_marks_of_a_lap() }},

laps as (
    select * from {{ ref('int_racecar__laps') }}
    where {{ in_changed_groups() }}
),

-- Sorted together by distance, each mark is followed by the end of its step. Marks are a micrometre
-- short, so that one at the very end of a step stays on it.
along_the_way as (
    select
        laps.outing_id,
        laps.lap_number,
        numbers.mark_number,
        cast(null as bigint) as step_number,
        laps.start_m + (laps.end_m - laps.start_m) * numbers.mark_number / 300 - 0.000001 as at_m
    from laps
    cross join marks_of_a_lap as numbers
    union all
    select
        outing_id,
        cast(null as integer) as lap_number,
        cast(null as integer) as mark_number,
        step_number,
        travelled_m as at_m
    from {{ ref('int_racecar__steps') }}
    where {{ in_changed_groups() }} and step_m > 0
),

placed as (
    select
        *,
        min(step_number) over (
            partition by outing_id order by at_m desc rows unbounded preceding
        ) as on_step
    from along_the_way
),

on_steps as (
    select
        steps.*,
        {{ step_kmh('steps', 'receivers') }} as speed_kmh,
        placed.lap_number,
        placed.mark_number,
        (steps.travelled_m - placed.at_m) / nullif(steps.step_m, 0) as share_left
    from placed
    inner join {{ ref('int_racecar__steps') }} as steps
        on placed.outing_id = steps.outing_id and placed.on_step = steps.step_number
    left join {{ ref('int_racecar__receivers') }} as receivers
        on steps.outing_id = receivers.outing_id
    where {{ in_changed_groups('steps.outing_group') }} and placed.mark_number is not null
),

marks as (
    select
        outing_group,
        outing_id,
        lap_number,
        mark_number,
        -- A mark in a break of the log takes the time of a fix beside it, in its own lap.
        case
            when is_break = 1 and mark_number > 150 then elapsed_seconds - step_seconds
            when is_break = 1 then elapsed_seconds
            else elapsed_seconds - share_left * step_seconds
        end as elapsed_seconds,
        step_seconds,
        lat - share_left * (lat - from_lat) as lat,
        lon - share_left * degrees(sin(radians(lon - from_lon))) as lon,
        speed_kmh
    from on_steps
)

select
    marks.*,
    {{ metres_east('laps.start_lon', 'marks.lon', 'laps.start_lat') }} as east,
    {{ metres_north('laps.start_lat', 'marks.lat') }} as north,
    marks.elapsed_seconds - coalesce(lag(marks.elapsed_seconds) over (
        partition by marks.outing_id, marks.lap_number order by marks.mark_number
    ), laps.start_seconds) as mark_seconds,
    laps.invalid_reason
from marks
inner join laps on marks.outing_id = laps.outing_id and marks.lap_number = laps.lap_number
