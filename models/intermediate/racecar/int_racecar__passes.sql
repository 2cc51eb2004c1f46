{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

-- A car that idles on the line crosses it again and again. A lap ends when it first gets there, and
-- the next starts when it last leaves.
with passes as (
    select
        outing_group,
        outing_id,
        line_id,
        row_number() over (partition by outing_id, line_id order by steps_away) as pass_number,
        min(at_seconds) as arrived_seconds,
        max(at_seconds) as left_seconds,
        min(at_m) as arrived_m,
        max(at_m) as left_m,
        min(rested_seconds) as rested_before,
        max(rested_seconds) as rested_after,
        max(jumps) as jumps,
        max(is_in_gap) as is_in_gap,
        min(speed_kmh) as speed_kmh
    from {{ ref('int_racecar__crossings') }}
    where {{ in_changed_groups() }}
    group by outing_group, outing_id, line_id, steps_away
),

compared as (
    select
        *,
        (sum(speed_kmh) over (partition by outing_id, line_id) - speed_kmh)
        / nullif(count(speed_kmh) over (partition by outing_id, line_id) - 1, 0) as others_kmh
    from passes
)

select
    outing_group,
    outing_id,
    line_id,
    pass_number,
    arrived_seconds,
    left_seconds,
    arrived_m,
    left_m,
    rested_before,
    rested_after,
    jumps,
    is_in_gap,
    -- As in a pit lane, or from a standing start.
    case
        when speed_kmh < others_kmh / 2 or rested_after - rested_before > 2.5 then 1 else 0
    end as is_slow
from compared
