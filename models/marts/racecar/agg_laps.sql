with laps as (
    select
        *,
        end_seconds - start_seconds as lap_seconds,
        end_m - start_m as distance_m
    from {{ ref('int_racecar__laps') }}
)

select
    laps.outing_id,
    laps.lap_number,
    starts.circuit_name,
    laps.started_at,
    laps.lap_seconds,
    laps.lap_seconds - min(laps.lap_seconds) over (partition by laps.outing_id) as seconds_off_best,
    laps.distance_m,
    laps.top_speed,
    laps.mean_speed,
    3.6 * laps.distance_m / nullif(laps.lap_seconds, 0) as mean_speed_kmh,
    laps.peak_revs,
    laps.peak_oil_temp,
    laps.peak_brake_temp
from laps
inner join {{ ref('int_racecar__start_lines') }} as starts on laps.outing_id = starts.outing_id
