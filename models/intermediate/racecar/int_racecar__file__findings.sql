{{ config(materialized='table') }}

with counted as (
    select
        outing_id,
        load_id,
        sensor,
        count(*) as readings,
        count(dropped_for) as dropped,
        count(case when clock_fault = 'stray' then 1 end) as stray_times,
        count(case when clock_fault = 'future' then 1 end) as future_times
    from {{ ref('int_racecar__readings') }}
    group by outing_id, load_id, sensor
),

positions as (
    select
        outing_id,
        load_id,
        count(*) as positions
    from {{ ref('int_racecar__steps') }}
    group by outing_id, load_id
),

files as (
    select
        counted.*,
        case
            when counted.sensor = 'gps'
                then counted.readings - counted.dropped - coalesce(positions.positions, 0)
            else 0
        end as stray_positions
    from counted
    left join positions
        on counted.outing_id = positions.outing_id and counted.load_id = positions.load_id
),

-- Loggers often give neighbouring readings one time. One that comes back ten lines on is a fault.
reused_times as (
    select
        outing_id,
        load_id
    from {{ ref('int_racecar__readings') }}
    where reading_time is not null and readings_at_time > 1
    group by outing_id, load_id, reading_time
    having
        max(line_number) - min(line_number) >= count(*) + 10
        and (
            min(lat) < max(lat) or min(lon) < max(lon) or min(speed) < max(speed)
            or min(revs) < max(revs) or min(oil_temp) < max(oil_temp)
            or min(brake_temp) < max(brake_temp)
        )
),

findings as (
    select
        'impossible_clock' as kind,
        load_id,
        concat(
            'Outing ', outing_id, ' has times far from the rest of their file (', stray_times,
            ' of ', readings, '). Those readings are dropped, as having no time.'
        ) as detail,
        'Check the clock of the logger, and give each outing a folder of its own.' as advice
    from files
    where stray_times > 0
    union all
    select
        'impossible_clock' as kind,
        load_id,
        concat(
            'Outing ', outing_id, ' has times over a day later than their file came (',
            future_times, ' of ', readings, '). Lap times hold, but its dates are wrong.'
        ) as detail,
        'Set the clock of the logger. Withdraw the file, and send it with its times put right.'
            as advice
    from files
    where future_times > 0
    union all
    select
        'impossible_clock' as kind,
        last_load_id as load_id,
        concat(
            'Outing ', outing_id, ' has ', sensor, ' files with dates and without. All count, so ',
            'a log that was sent both ways counts twice.'
        ) as detail,
        'Withdraw the files with no dates, or give each log a folder of its own.' as advice
    from {{ ref('int_racecar__sensors') }}
    where year(first_time) <= 1970 and year(last_time) > 1970
    union all
    select
        'time_reused' as kind,
        load_id,
        concat(
            'Outing ', outing_id, ' has times that come again later in their file with other ',
            'values (', count(*), '). All are kept, but timing skips stray positions.'
        ) as detail,
        'If the clock restarted, withdraw the file and give each run a folder of its own.' as advice
    from reused_times
    group by outing_id, load_id
    union all
    -- Every sensor misses a reading now and then, and agg_outing_sensors counts those.
    select
        'readings_set_aside' as kind,
        load_id,
        concat(
            'Outing ', outing_id, ': of ', readings, ' ', sensor, ' readings, ', dropped,
            ' are dropped for a missing time, position or value',
            case
                when stray_positions > 0
                    then concat(', and timing skips ', stray_positions, ' far off the track')
            end, '.'
        ) as detail,
        'Check the sensor. agg_outing_sensors counts the dropped readings by cause.' as advice
    from files
    where 20 * (dropped - stray_times + stray_positions) > readings
)

{{ as_findings('racecar') }}
