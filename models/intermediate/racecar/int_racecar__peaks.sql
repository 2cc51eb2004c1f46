{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

-- This reads all of each sensor's readings, since a peak may fall between two of the GPS's.
with by_sensor as (
    select
        readings.outing_group,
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
    from {{ ref('int_racecar__readings') }} as readings
    inner join {{ ref('int_racecar__lap_minutes') }} as laps on {{ is_in_lap('readings', 'laps') }}
    where {{ in_changed_groups('readings.outing_group') }} and readings.dropped_for is null
    group by
        readings.outing_group, laps.outing_id, laps.lap_number, laps.start_seconds,
        laps.end_seconds, readings.sensor
),

-- Gaps are looked for between whole seconds, which spares sorting every reading.
seconds as (
    select
        outing_id,
        sensor,
        min(elapsed_seconds) as first_seconds,
        max(elapsed_seconds) as last_seconds,
        min(elapsed_seconds) - lag(max(elapsed_seconds)) over (
            partition by outing_id, sensor order by min(elapsed_seconds)
        ) as gap_seconds
    from {{ ref('int_racecar__readings') }}
    where
        {{ in_changed_groups() }}
        and dropped_for is null and coalesce(speed, revs, oil_temp, brake_temp) is not null
    group by outing_id, sensor, floor(elapsed_seconds)
),

ranked as (
    select
        *,
        row_number() over (
            partition by outing_id, sensor order by coalesce(gap_seconds, 0)
        ) - 1 as shortest_first,
        count(gap_seconds) over (partition by outing_id, sensor) as all_gaps
    from seconds
),

-- A reading covers its sensor's median interval on either side.
sensors as (
    select
        outing_id,
        sensor,
        min(first_seconds) as first_seconds,
        max(last_seconds) as last_seconds,
        coalesce(max(case
            when {{ is_median('shortest_first', 'all_gaps') }} then gap_seconds
        end), 0) as covered_seconds
    from ranked
    group by outing_id, sensor
),

-- A silence is shortened by 2 s at each end, since a lap may be timed that far into a break.
silences as (
    select
        seconds.outing_id,
        seconds.sensor,
        seconds.first_seconds - seconds.gap_seconds + sensors.covered_seconds + 2 as from_seconds,
        seconds.first_seconds - sensors.covered_seconds - 2 as to_seconds
    from seconds
    inner join sensors on seconds.outing_id = sensors.outing_id and seconds.sensor = sensors.sensor
    where seconds.gap_seconds > 5 + 2 * sensors.covered_seconds
),

-- A sensor that was silent for part of a lap may have missed the peak.
whole as (
    select
        laps.*,
        case
            when laps.start_seconds < sensors.first_seconds - sensors.covered_seconds then 0
            when laps.end_seconds > sensors.last_seconds + sensors.covered_seconds then 0
            when silences.sensor is not null then 0
            else 1
        end as is_whole
    from by_sensor as laps
    left join sensors on laps.outing_id = sensors.outing_id and laps.sensor = sensors.sensor
    left join silences
        on
            laps.outing_id = silences.outing_id and laps.sensor = silences.sensor
            and laps.end_seconds > silences.from_seconds
            and laps.start_seconds < silences.to_seconds
)

select
    outing_group,
    outing_id,
    lap_number,
    min(started_at) as started_at,
    max(case when is_whole = 1 then top_speed end) as top_speed,
    max(case when is_whole = 1 then mean_speed end) as mean_speed,
    max(case when is_whole = 1 then peak_revs end) as peak_revs,
    max(case when is_whole = 1 then peak_oil_temp end) as peak_oil_temp,
    max(case when is_whole = 1 then peak_brake_temp end) as peak_brake_temp
from whole
group by outing_group, outing_id, lap_number
