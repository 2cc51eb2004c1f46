{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with laps as (
    select
        laps.*,
        coalesce(laps.invalid_reason, case
            when detours.pit_lane_seconds > 10 then 'pits or stop'
            when detours.leaves_track = 1 then 'off the track'
        end) as final_reason
    from {{ ref('int_racecar__timed_laps') }} as laps
    left join {{ ref('int_racecar__detours') }} as detours
        on laps.outing_id = detours.outing_id and laps.lap_number = detours.lap_number
    where {{ in_changed_groups('laps.outing_group') }}
),

-- From every reading, since a peak may fall between two of the GPS's.
by_sensor as (
    select
        laps.outing_id,
        laps.lap_number,
        laps.start_seconds,
        laps.end_seconds,
        readings.sensor,
        min(readings.reading_time) as started_at,
        max(readings.speed) as top_speed,
        avg(readings.speed) as mean_speed,
        max(readings.revs) as peak_revs,
        max(readings.oil_temp) as peak_oil_temp,
        max(readings.brake_temp) as peak_brake_temp
    from laps
    inner join {{ ref('int_racecar__judged') }} as readings
        on
            laps.outing_id = readings.outing_id
            and laps.start_seconds <= readings.elapsed_seconds
            and laps.end_seconds > readings.elapsed_seconds
    where {{ in_changed_groups('readings.outing_group') }} and readings.dropped_for is null
    group by laps.outing_id, laps.lap_number, laps.start_seconds, laps.end_seconds, readings.sensor
),

-- A sensor that was silent for part of a lap may have missed the peak.
peaks as (
    select
        by_sensor.outing_id,
        by_sensor.lap_number,
        min(by_sensor.started_at) as started_at,
        max(case when silences.sensor is null then by_sensor.top_speed end) as top_speed,
        max(case when silences.sensor is null then by_sensor.mean_speed end) as mean_speed,
        max(case when silences.sensor is null then by_sensor.peak_revs end) as peak_revs,
        max(case when silences.sensor is null then by_sensor.peak_oil_temp end) as peak_oil_temp,
        max(case when silences.sensor is null then by_sensor.peak_brake_temp end) as peak_brake_temp
    from by_sensor
    left join {{ ref('int_racecar__silences') }} as silences
        on
            by_sensor.outing_id = silences.outing_id
            and by_sensor.sensor = silences.sensor
            and by_sensor.end_seconds > coalesce(silences.from_seconds, by_sensor.start_seconds)
            and by_sensor.start_seconds < coalesce(silences.to_seconds, by_sensor.end_seconds)
    group by by_sensor.outing_id, by_sensor.lap_number
),

ranked as (
    select
        *,
        row_number() over (
            partition by outing_id, final_reason
            order by round(end_seconds - start_seconds, 6), lap_number
        ) as quickest_first
    from laps
)

select
    laps.outing_group,
    laps.outing_id,
    laps.lap_number,
    laps.start_seconds,
    laps.end_seconds,
    laps.start_m,
    laps.end_m,
    laps.is_once_round,
    laps.final_reason as invalid_reason,
    case when laps.final_reason is null and laps.quickest_first = 1 then 1 else 0 end as is_best,
    peaks.started_at,
    peaks.top_speed,
    peaks.mean_speed,
    peaks.peak_revs,
    peaks.peak_oil_temp,
    peaks.peak_brake_temp
from ranked as laps
left join peaks on laps.outing_id = peaks.outing_id and laps.lap_number = peaks.lap_number
