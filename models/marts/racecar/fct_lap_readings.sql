{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with gps as (
    select * from {{ ref('int_racecar__readings') }}
    where {{ in_changed_groups() }} and sensor = 'gps' and dropped_for is null
),

engine as (
    select * from {{ ref('int_racecar__readings') }}
    where {{ in_changed_groups() }} and sensor = 'engine' and dropped_for is null
),

brake as (
    select * from {{ ref('int_racecar__readings') }}
    where {{ in_changed_groups() }} and sensor = 'brake' and dropped_for is null
),

steps as (
    select * from {{ ref('int_racecar__steps') }}
    where {{ in_changed_groups() }}
)

select
    gps.outing_id,
    gps.reading_time as lap_time,
    gps.reading_number,
    gps.elapsed_seconds,
    laps.lap_number,
    round(gps.elapsed_seconds - laps.start_seconds, 6) as lap_elapsed_seconds,
    case
        when steps.travelled_m < laps.start_m then 0 else round(steps.travelled_m - laps.start_m, 2)
    end as lap_distance_m,
    gps.lat,
    gps.lon,
    gps.speed,
    coalesce(engine.revs, near.revs) as revs,
    coalesce(engine.oil_temp, near.oil_temp) as oil_temp,
    coalesce(brake.brake_temp, near.brake_temp) as brake_temp,
    gps.load_id,
    gps.line_number,
    gps.outing_group,
    gps.speed * receivers.kmh_per_unit as speed_kmh
from gps
left join {{ ref('int_racecar__receivers') }} as receivers on gps.outing_id = receivers.outing_id
left join engine
    on
        gps.outing_id = engine.outing_id
        and gps.reading_time = engine.reading_time
        and gps.reading_number = engine.reading_number
left join brake
    on
        gps.outing_id = brake.outing_id
        and gps.reading_time = brake.reading_time
        and gps.reading_number = brake.reading_number
left join {{ ref('int_racecar__near_readings') }} as near
    on gps.load_id = near.gps_load_id and gps.line_number = near.gps_line_number
left join steps on gps.load_id = steps.load_id and gps.line_number = steps.line_number
left join {{ ref('int_racecar__lap_minutes') }} as laps on {{ is_in_lap('gps', 'laps') }}
