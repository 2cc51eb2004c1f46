-- The car's moves near each line, measured along and across the way in which it passes that line.
{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with placed as (
    select
        steps.*,
        starts.line_id,
        starts.line_width_m,
        starts.search_m,
        {{ metres_east('starts.start_lon', 'steps.from_lon', 'starts.start_lat') }} as from_east,
        {{ metres_north('starts.start_lat', 'steps.from_lat') }} as from_north,
        {{ metres_east('starts.start_lon', 'steps.lon', 'starts.start_lat') }} as east,
        {{ metres_north('starts.start_lat', 'steps.lat') }} as north
    from {{ ref('int_racecar__steps') }} as steps
    inner join {{ ref('int_racecar__lines') }} as starts
        on
            steps.outing_id = starts.outing_id
            and abs({{ metres_north('starts.start_lat', 'steps.lat') }})
            <= starts.search_m + 2 * steps.step_m
    where {{ in_changed_groups('steps.outing_group') }} and steps.is_move = 1
),

nearby as (
    select
        *,
        {{ metres_from_step('from_east', 'from_north', 'east', 'north') }} as from_line_m
    from placed
    where abs(east) <= search_m + 2 * step_m
),

-- Distances count from the car's nearest approach, so a line marked on the pit wall still works.
steps as (
    select
        *,
        min(from_line_m) over (partition by outing_id, line_id) as nearest_m
    from nearby
),

-- The moves of one visit are numbered without a gap.
within_reach as (
    select
        *,
        move_number - row_number() over (partition by outing_id, line_id order by move_number)
            as visit_id
    from steps
    where from_line_m <= nearest_m + line_width_m / 2 and is_break = 0
),

-- A visit's direction is from its start to its end, so that a standing car's drift cancels out.
visits as (
    select
        outing_id,
        line_id,
        sum(east - from_east) as east,
        sum(north - from_north) as north,
        max(1 - 2 * (from_line_m - nearest_m) / nullif(line_width_m, 0)) as closeness,
        max(line_width_m) / 2 as half_m
    from within_reach
    group by outing_id, line_id, visit_id
),

-- Close visits count most, and one that hardly moves counts little.
weighed as (
    select
        *,
        closeness / nullif({{ length_of(length_of('east', 'north'), 'half_m') }}, 0) as weight
    from visits
),

-- The line lies square to the way in which the car passes it.
headings as (
    select
        outing_id,
        line_id,
        sum(weight * east) as east,
        sum(weight * north) as north,
        {{ length_of('sum(weight * east)', 'sum(weight * north)') }} as magnitude
    from weighed
    group by outing_id, line_id
)

select
    steps.outing_group,
    steps.outing_id,
    steps.line_id,
    steps.move_number,
    steps.elapsed_seconds,
    steps.step_seconds,
    steps.step_m,
    steps.travelled_m,
    steps.rested_seconds,
    steps.bad_fixes,
    steps.is_bad_fix,
    steps.is_at_rest,
    steps.is_end,
    steps.is_break,
    {{ step_kmh('steps', 'receivers') }} as speed_kmh,
    steps.nearest_m + steps.line_width_m / 2 as reach_m,
    case when steps.from_line_m <= steps.nearest_m + steps.line_width_m then 1 else 0 end
        as is_at_line,
    {{ metres_ahead('steps.from_east', 'steps.from_north', 'headings') }} as from_past_m,
    {{ metres_ahead('steps.east', 'steps.north', 'headings') }} as past_m,
    {{ metres_aside('steps.from_east', 'steps.from_north', 'headings') }} as from_aside_m,
    {{ metres_aside('steps.east', 'steps.north', 'headings') }} as aside_m
from steps
inner join headings on steps.outing_id = headings.outing_id and steps.line_id = headings.line_id
left join {{ ref('int_racecar__receivers') }} as receivers on steps.outing_id = receivers.outing_id
