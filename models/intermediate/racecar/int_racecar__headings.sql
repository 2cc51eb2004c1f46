{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

-- Distances count from the car's nearest approach, so a line marked on the pit wall still works.
with steps as (
    select
        *,
        min(from_line_m) over (partition by outing_id, line_id) as nearest_m
    from {{ ref('int_racecar__steps_from_line') }}
    where {{ in_changed_groups() }}
),

-- The moves of one visit are numbered without a gap.
within_reach as (
    select
        *,
        move_number - row_number() over (partition by outing_id, line_id order by move_number)
            as visit_id
    from steps
    where from_line_m <= nearest_m + line_width_m / 2
),

-- From where a visit begins to where it ends, so that a standing car's drift cancels out.
visits as (
    select
        outing_group,
        outing_id,
        line_id,
        nearest_m,
        sum(east - from_east) as east,
        sum(north - from_north) as north,
        max(1 - 2 * (from_line_m - nearest_m) / nullif(line_width_m, 0)) as closeness,
        max(line_width_m) / 2 as half_m
    from within_reach
    group by outing_group, outing_id, line_id, nearest_m, visit_id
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
        outing_group,
        outing_id,
        line_id,
        nearest_m,
        sum(weight * east) as east,
        sum(weight * north) as north
    from weighed
    group by outing_group, outing_id, line_id, nearest_m
)

select
    outing_group,
    outing_id,
    line_id,
    nearest_m,
    east / nullif({{ length_of('east', 'north') }}, 0) as ahead_east,
    north / nullif({{ length_of('east', 'north') }}, 0) as ahead_north
from headings
