-- Each time that the car crosses each line, interpolated between the fixes on either side.
{{ config(materialized='table') }}

with steps as (
    select
        *,
        -- Only a car that has been well clear of the line can come back to it.
        move_number - sum(is_at_line) over (
            partition by outing_id, line_id order by move_number rows unbounded preceding
        ) as pass_id,
        -- The seconds to the line at the speed of the step before, and from it at that of the next.
        -3.6 * from_past_m / nullif(
            lag(speed_kmh) over (partition by outing_id, line_id order by move_number), 0
        ) as seconds_to_line,
        3.6 * past_m / nullif(
            lead(speed_kmh) over (partition by outing_id, line_id order by move_number), 0
        ) as seconds_from_line
    from {{ ref('int_racecar__approaches') }}
),

-- The share of its step at which the car is on the line. Standing on the line counts, as does a
-- log that starts or stops there, or breaks within 2 s of it.
candidates as (
    select
        *,
        case
            when from_past_m <= 0 and past_m > 0 then from_past_m / (from_past_m - past_m)
            when is_break = 1 and seconds_to_line between 0 and 2 then 0
            when is_break = 1 and seconds_from_line between 0 and 2 then 1
            when (is_at_rest = 1 and abs(past_m) <= 5) or (is_end = 1 and abs(past_m) <= 1) then 1
        end as step_share
    from steps
),

on_line as (
    select
        *,
        abs(from_aside_m + step_share * (aside_m - from_aside_m)) as sideways_m,
        elapsed_seconds - (1 - step_share) * coalesce(step_seconds, 0) as at_seconds,
        travelled_m - (1 - step_share) * step_m as at_m
    from candidates
    where step_share is not null
),

-- A break in the log is in neither lap. Each is timed from its own side, if that is near enough.
crossings as (
    select
        *,
        case
            when is_break = 0 then at_seconds
            when seconds_to_line between 0 and 2
                then elapsed_seconds - step_seconds + seconds_to_line
        end as arrived_seconds,
        case
            when is_break = 0 then at_seconds
            when seconds_from_line between 0 and 2 then elapsed_seconds - seconds_from_line
        end as left_seconds
    from on_line
    -- A long step, over a gap in the fixes, may cut the corner on which the line stands.
    where sideways_m <= reach_m or (sideways_m <= step_m / 4 and sideways_m <= 100)
),

-- A car that idles on the line crosses it again and again. A lap ends when it first gets there, and
-- the next starts when it last leaves.
passes as (
    select
        outing_group,
        outing_id,
        line_id,
        row_number() over (partition by outing_id, line_id order by pass_id) as pass_number,
        round(min(arrived_seconds), 6) as arrived_seconds,
        round(max(left_seconds), 6) as left_seconds,
        min(at_m) as arrived_m,
        max(at_m) as left_m,
        min(rested_seconds) as rested_before,
        max(rested_seconds) as rested_after,
        min(case when arrived_seconds is not null then bad_fixes - is_break * is_bad_fix end)
            as bad_fixes_before,
        max(case when left_seconds is not null then bad_fixes end) as bad_fixes_after,
        max(case when is_at_rest + is_break = 0 and round(step_seconds, 3) > 5 then 1 else 0 end)
            as is_in_gap,
        min(case when is_break = 0 then speed_kmh end) as speed_kmh
    from crossings
    group by outing_group, outing_id, line_id, pass_id
),

compared as (
    select
        *,
        (sum(speed_kmh) over (partition by outing_id, line_id) - speed_kmh)
        / nullif(count(speed_kmh) over (partition by outing_id, line_id) - 1, 0) as others_kmh
    from passes
)

select
    *,
    -- A car is slow across the line in a pit lane, or from a standing start.
    case
        when speed_kmh < others_kmh / 2 or rested_after - rested_before > 2.5 then 1 else 0
    end as is_slow
from compared
