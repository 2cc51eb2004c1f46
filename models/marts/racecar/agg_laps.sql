with laps as (
    select
        laps.outing_id,
        laps.lap_number,
        laps.circuit_name,
        round(laps.end_seconds - laps.start_seconds, 3) as lap_seconds,
        round(laps.end_m - laps.start_m, 1) as distance_m,
        coalesce(laps.invalid_reason, case
            when detours.pit_lane_seconds > 10 then 'pits or stop'
            when detours.leaves_track = 1 then 'off the track'
        end) as invalid_reason
    from {{ ref('int_racecar__laps') }} as laps
    left join {{ ref('int_racecar__detours') }} as detours
        on laps.outing_id = detours.outing_id and laps.lap_number = detours.lap_number
),

judged as (
    select
        *,
        case when invalid_reason is null then lap_seconds end as valid_seconds
    from laps
)

select
    laps.outing_id,
    laps.lap_number,
    laps.circuit_name,
    peaks.started_at,
    laps.lap_seconds,
    round(laps.valid_seconds - min(laps.valid_seconds) over (partition by laps.outing_id), 3)
        as seconds_off_best,
    laps.distance_m,
    peaks.top_speed,
    peaks.mean_speed,
    3.6 * laps.distance_m / nullif(laps.lap_seconds, 0) as mean_speed_kmh,
    peaks.peak_revs,
    peaks.peak_oil_temp,
    peaks.peak_brake_temp,
    peaks.top_speed * receivers.kmh_per_unit as top_speed_kmh,
    case when laps.invalid_reason is null then 1 else 0 end as is_valid,
    {{ as_text('laps.invalid_reason') }} as invalid_reason
from judged as laps
left join {{ ref('int_racecar__peaks') }} as peaks
    on laps.outing_id = peaks.outing_id and laps.lap_number = peaks.lap_number
left join {{ ref('int_racecar__receivers') }} as receivers on laps.outing_id = receivers.outing_id
