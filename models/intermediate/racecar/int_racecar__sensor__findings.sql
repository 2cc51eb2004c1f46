{{ config(materialized='table') }}

with laps as (
    select
        outing_id,
        count(*) as laps,
        count(top_speed) as gps,
        count(coalesce(peak_revs, peak_oil_temp)) as engine,
        count(peak_brake_temp) as brake
    from {{ ref('agg_laps') }}
    group by outing_id
),

sensors as (
    select
        sensors.*,
        counts.readings,
        counts.readings_kept,
        counts.readings_joined,
        laps.laps,
        case
            when sensors.has_values = 0 then 0
            when sensors.sensor = 'gps' then laps.laps - laps.gps
            when sensors.sensor = 'engine' then laps.laps - laps.engine
            else laps.laps - laps.brake
        end as laps_missed,
        max(case when sensors.sensor = 'gps' then counts.readings_kept end)
            over (partition by sensors.outing_id) as gps_kept
    from {{ ref('int_racecar__sensors') }} as sensors
    inner join {{ ref('agg_outing_sensors') }} as counts
        on sensors.outing_id = counts.outing_id and sensors.sensor = counts.sensor
    left join laps on sensors.outing_id = laps.outing_id
),

joins as (
    select
        *,
        case
            when
                sensor <> 'gps' and has_values = 1
                and 10 * readings_joined < readings_kept and 10 * readings_joined < gps_kept
                then 0
            else 1
        end as is_joined
    from sensors
),

-- A sensor that does not join has another clock, so its last time says nothing of the others'.
ends as (
    select
        *,
        cast(floor({{ seconds_between(
            'last_time',
            'max(case when is_joined = 1 then last_time end) over (partition by outing_id)'
        ) }}) as bigint) as seconds_early,
        {{ seconds_between('first_time', 'last_time') }} / nullif(readings, 0) as interval_seconds
    from joins
),

findings as (
    select
        'sensor_not_joined' as kind,
        last_load_id,
        concat(
            'Outing ', outing_id, ': only ', readings_joined, ' of ', readings_kept, ' ', sensor,
            ' readings are at the time of a GPS reading. fct_lap_readings lacks the rest.'
        ) as detail,
        'Check that the sensor has the clock of the GPS, and is in the right folder.' as advice
    from ends
    where is_joined = 0
    union all
    select
        'sensor_incomplete' as kind,
        last_load_id,
        concat(
            'Outing ', outing_id, ': the ', sensor, ' readings ',
            case
                when laps_missed > 0
                    then concat('miss all or part of ', laps_missed, ' of ', laps, ' laps.')
                else concat('stop ', seconds_early, ' s before those of another sensor.')
            end
        ) as detail,
        concat(
            'Laps that it missed lack its figures. If the file was cut short, send it again ',
            'whole. Otherwise check the sensor.'
        ) as advice
    from ends
    where is_joined = 1 and (laps_missed > 0 or seconds_early > 10 + 2 * interval_seconds)
)

{{ as_findings('racecar', load_id='last_load_id') }}
