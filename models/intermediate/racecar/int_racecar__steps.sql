{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with paired as (
    select
        *,
        coalesce(lag(lat) over (partition by outing_id order by step_number), lat) as from_lat,
        coalesce(lag(lon) over (partition by outing_id order by step_number), lon) as from_lon,
        lag(is_standing) over (partition by outing_id order by step_number) as was_standing,
        lag(elapsed_seconds) over (partition by outing_id order by step_number) as previous_seconds,
        lead(step_number) over (partition by outing_id order by step_number) as next_step
    from {{ ref('int_racecar__positions') }}
    where {{ in_changed_groups() }}
),

measured as (
    select
        *,
        -- A standing car's drift is no distance.
        case
            when
                is_standing = 1 and was_standing = 1
                and {{ metres_between('from_lat', 'from_lon', 'lat', 'lon') }} < 10
                then 0
            else {{ metres_between('from_lat', 'from_lon', 'lat', 'lon') }}
        end as step_m,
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
        case
            when was_standing = 1 or previous_seconds - last_fix_seconds > 5 then previous_seconds
            else last_fix_seconds
        end as from_seconds,
        case
            when is_standing = 1 or (step_m = 0 and elapsed_seconds - last_fix_seconds > 5) then 1
            else 0
        end as is_at_rest,
        case when step_number = 1 or next_step is null then 1 else 0 end as is_end
    from measured
),

with_speeds as (
    select
        timed.*,
        coalesce(
            timed.speed * receivers.kmh_per_unit,
            3.6 * timed.step_m / nullif(timed.elapsed_seconds - timed.from_seconds, 0)
        ) as speed_kmh,
        case when timed.step_m > 0 or timed.is_at_rest + timed.is_end > 0 then 1 else 0 end
            as is_move,
        -- With no speed logged, a car at under 1 m/s is standing.
        case
            when timed.is_at_rest = 1 then timed.elapsed_seconds - timed.previous_seconds
            when timed.step_m > 0 and timed.step_m < timed.elapsed_seconds - timed.from_seconds
                then timed.elapsed_seconds - timed.previous_seconds
        end as rest_seconds,
        case
            when {{ is_jump('timed.step_m', 'timed.elapsed_seconds - timed.from_seconds') }} then 1
        end as is_jump
    from timed
    left join {{ ref('int_racecar__receivers') }} as receivers
        on timed.outing_id = receivers.outing_id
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
    from_seconds,
    elapsed_seconds,
    step_m,
    speed_kmh,
    is_at_rest,
    is_end,
    is_move,
    {{ outing_so_far('is_move') }} as move_number,
    {{ outing_so_far('step_m') }} as travelled_m,
    {{ outing_so_far('rest_seconds') }} as rested_seconds,
    {{ outing_so_far('is_jump') }} as jumps
from with_speeds
