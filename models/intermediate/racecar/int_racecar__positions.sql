{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with positions as (
    select
        *,
        lag(lat) over (partition by outing_id order by reading_time, reading_number) as last_lat,
        lag(lon) over (partition by outing_id order by reading_time, reading_number) as last_lon,
        lead(lat) over (partition by outing_id order by reading_time, reading_number) as next_lat,
        lead(lon) over (partition by outing_id order by reading_time, reading_number) as next_lon,
        elapsed_seconds - lag(elapsed_seconds) over (
            partition by outing_id order by reading_time, reading_number
        ) as seconds_since_last
    from {{ ref('int_racecar__judged') }}
    where
        {{ in_changed_groups() }}
        and sensor = 'gps' and dropped_for is null
        -- A GPS that has no fix may write 0, 0.
        and abs(lat) <= 90 and abs(lon) <= 360 and (lat <> 0 or lon <> 0)
),

measured as (
    select
        *,
        {{ metres_between('last_lat', 'last_lon', 'lat', 'lon') }} as jump_m,
        {{ metres_between('last_lat', 'last_lon', 'next_lat', 'next_lon') }} as bypass_m
    from positions
)

select
    outing_group,
    outing_id,
    row_number() over (partition by outing_id order by reading_time, reading_number) as step_number,
    load_id,
    line_number,
    lat,
    lon,
    speed,
    is_standing,
    elapsed_seconds
from measured
-- A stray fix is further off than any car could go, and the next is back on the track.
where
    bypass_m is null or not {{ is_jump('jump_m', 'seconds_since_last') }} or jump_m <= 4 * bypass_m
