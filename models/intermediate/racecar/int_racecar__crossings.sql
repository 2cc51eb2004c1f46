{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with turned as (
    select
        steps.*,
        headings.nearest_m + steps.line_width_m / 2 as reach_m,
        steps.from_east * headings.ahead_east + steps.from_north * headings.ahead_north
            as from_past_m,
        steps.east * headings.ahead_east + steps.north * headings.ahead_north as past_m,
        -- Only a car that has been well clear of the line can come back to it.
        steps.move_number - sum(case
            when steps.from_line_m <= headings.nearest_m + steps.line_width_m then 1 else 0
        end) over (
            partition by steps.outing_id, steps.line_id
            order by steps.move_number rows unbounded preceding
        ) as steps_away
    from {{ ref('int_racecar__steps_from_line') }} as steps
    inner join {{ ref('int_racecar__headings') }} as headings
        on steps.outing_id = headings.outing_id and steps.line_id = headings.line_id
    where {{ in_changed_groups('steps.outing_group') }}
),

-- The share of its step at which the car is on the line. Standing on the line counts, as does a
-- log that starts or stops there.
candidates as (
    select
        *,
        case
            when from_past_m <= 0 and past_m > 0 then from_past_m / (from_past_m - past_m)
            when (is_at_rest = 1 and abs(past_m) <= 5) or (is_end = 1 and abs(past_m) <= 1) then 1
        end as step_share,
        coalesce(elapsed_seconds - from_seconds, 0) as step_seconds
    from turned
),

on_line as (
    select
        *,
        {{ length_of(
            'from_east + step_share * (east - from_east)',
            'from_north + step_share * (north - from_north)'
        ) }} as sideways_m
    from candidates
    where step_share is not null
)

select
    outing_group,
    outing_id,
    line_id,
    steps_away,
    round(elapsed_seconds - (1 - step_share) * step_seconds, 6) as at_seconds,
    travelled_m - (1 - step_share) * step_m as at_m,
    speed_kmh,
    rested_seconds,
    jumps,
    case when is_at_rest = 0 and round(step_seconds, 3) > 5 then 1 else 0 end as is_in_gap
from on_line
-- A long step, over a gap in the fixes, may cut the corner on which the line stands.
where sideways_m <= reach_m or (sideways_m <= step_m / 4 and sideways_m <= 100)
