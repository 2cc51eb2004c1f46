-- The GPS's positions in order, each as a step from the one before.
{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with fixes as (
    select
        *,
        row_number() over (partition by outing_id order by reading_time, reading_number)
            as step_number
    from {{ ref('int_racecar__readings') }}
    where
        {{ in_changed_groups() }}
        and sensor = 'gps' and dropped_for is null
        -- A GPS that has no fix may write 0, 0.
        and abs(lat) <= 90 and abs(lon) <= 360 and (lat <> 0 or lon <> 0)
),

neighbours as (
    select
        *,
        {{ metres_between(previous_step('lat'), previous_step('lon'), 'lat', 'lon') }} as jump_m,
        {{ metres_between(
            previous_step('lat'), previous_step('lon'), next_step('lat'), next_step('lon')
        ) }} as bypass_m,
        elapsed_seconds - {{ previous_step('elapsed_seconds') }} as jump_seconds
    from fixes
),

-- A stray fix is further off than any car could go, and the next is back on the track.
paired as (
    select
        *,
        coalesce({{ previous_step('lat') }}, lat) as from_lat,
        coalesce({{ previous_step('lon') }}, lon) as from_lon,
        coalesce({{ previous_step('is_standing') }}, 0) as was_standing,
        coalesce({{ previous_step('elapsed_seconds') }}, elapsed_seconds) as previous_seconds,
        case when step_number = 1 or {{ next_step('lat') }} is null then 1 else 0 end as is_end
    from neighbours
    where bypass_m is null or not {{ is_jump('jump_m', 'jump_seconds') }} or jump_m <= 4 * bypass_m
),

measured as (
    select
        *,
        round(elapsed_seconds - previous_seconds, 6) as interval_seconds,
        {{ metres_between('from_lat', 'from_lon', 'lat', 'lon') }} as moved_m,
        max(case
            when step_number = 1 or lat <> from_lat or lon <> from_lon then elapsed_seconds
        end) over (
            partition by outing_id order by step_number
            rows between unbounded preceding and 1 preceding
        ) as last_fix_seconds
    from paired
),

-- A logger repeats a position until the next fix, so a step starts when the position was new.
-- One that lasts over 5 s is a car at rest, and the step starts when the car was last seen there.
timed as (
    select
        *,
        elapsed_seconds - case
            when was_standing = 1 or previous_seconds - last_fix_seconds > 5 then previous_seconds
            else last_fix_seconds
        end as step_seconds,
        case
            when is_standing = 1 or (moved_m = 0 and elapsed_seconds - last_fix_seconds > 5) then 1
            else 0
        end as is_at_rest,
        -- A standing car's drift is no distance.
        case when is_standing + was_standing = 2 and moved_m < 10 then 0 else moved_m end as step_m,
        -- In a shorter gap over which the car drove on, only fixes were lost.
        case
            when interval_seconds > 30 or (interval_seconds > 5 and moved_m < interval_seconds)
                then 1
            else 0
        end as is_break
    from measured
),

judged as (
    select
        *,
        case when step_m > 0 or is_at_rest + is_end > 0 then 1 else 0 end as is_move,
        case
            when is_break = 1 and is_at_rest + was_standing = 0 then 1
            when {{ is_jump('step_m', 'step_seconds') }} then 1
            else 0
        end as is_bad_fix,
        -- With no speed logged, a car at under 1 m/s is standing.
        case when is_at_rest = 1 or (step_m > 0 and step_m < step_seconds) then 1 else 0 end
            as is_still
    from timed
)

select
    outing_group,
    outing_id,
    step_number,
    load_id,
    line_number,
    from_lat,
    from_lon,
    lat,
    lon,
    speed,
    elapsed_seconds,
    interval_seconds,
    step_seconds,
    step_m,
    is_at_rest,
    is_end,
    is_move,
    is_break,
    is_bad_fix,
    {{ outing_so_far('is_move') }} as move_number,
    {{ outing_so_far('step_m') }} as travelled_m,
    {{ outing_so_far('is_still * (1 - is_bad_fix) * interval_seconds') }} as rested_seconds,
    {{ outing_so_far('is_bad_fix') }} as bad_fixes
from judged
