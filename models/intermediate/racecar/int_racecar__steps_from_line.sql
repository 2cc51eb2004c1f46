with placed as (
    select
        steps.*,
        starts.line_width_m,
        {{ metres_east('starts.start_lon', 'steps.from_lon', 'starts.start_lat') }} as from_east,
        {{ metres_north('starts.start_lat', 'steps.from_lat') }} as from_north,
        {{ metres_east('starts.start_lon', 'steps.lon', 'starts.start_lat') }} as east,
        {{ metres_north('starts.start_lat', 'steps.lat') }} as north
    from {{ ref('int_racecar__steps') }} as steps
    inner join {{ ref('int_racecar__start_lines') }} as starts on steps.outing_id = starts.outing_id
    where steps.step_m > 0 or steps.is_at_rest = 1 or steps.is_end = 1
),

-- How far along the step, from 0 to 1, the car would be nearest to the line's middle.
projected as (
    select
        *,
        (from_east * (from_east - east) + from_north * (from_north - north))
        / nullif(power(east - from_east, 2) + power(north - from_north, 2), 0) as nearest_at
    from placed
)

select
    outing_group,
    outing_id,
    step_number,
    from_seconds,
    elapsed_seconds,
    step_m,
    travelled_m,
    is_at_rest,
    is_end,
    line_width_m,
    from_east,
    from_north,
    east,
    north,
    case
        when nearest_at <= 0 then {{ length_of('from_east', 'from_north') }}
        when nearest_at < 1 then {{ length_of(
            'from_east + nearest_at * (east - from_east)',
            'from_north + nearest_at * (north - from_north)'
        ) }}
        else {{ length_of('east', 'north') }}
    end as from_line_m
from projected
