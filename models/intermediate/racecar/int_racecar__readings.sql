select
    readings.outing_group,
    sensors.outing_id,
    readings.sensor,
    readings.load_id,
    readings.line_number,
    readings.reading_time,
    readings.reading_number,
    readings.readings_at_time,
    readings.clock_fault,
    -- A clock of whole seconds has its readings spread over each second, at the sensor's own rate
    -- in the first and the last, which are only partly recorded.
    round({{ seconds_between('sensors.started_at', 'readings.reading_time') }} + case
        when sensors.has_fractions = 1 then 0
        when readings.reading_time = sensors.last_time
            then {{ as_double('readings.reading_number - 1') }} / sensors.most_at_one_time
        when readings.reading_time = sensors.first_time
            then 1 - {{ as_double('readings.readings_at_time - readings.reading_number + 1') }}
                / sensors.most_at_one_time
        else {{ as_double('readings.reading_number - 1') }} / readings.readings_at_time
    end, 6) as elapsed_seconds,
    readings.lat,
    readings.lon,
    readings.speed,
    readings.revs,
    readings.oil_temp,
    readings.brake_temp,
    -- A speed that is never anything but zero says nothing.
    case
        when readings.speed >= 0 and readings.speed < 1 and sensors.top_speed > 1 then 1 else 0
    end as is_standing,
    -- A channel with no value in the whole outing is not fitted, and drops nothing.
    case
        when readings.reading_time is null then 'no time'
        when readings.sensor = 'gps' and (readings.lat is null or readings.lon is null)
            then 'no position'
        when readings.revs is null and sensors.revs_values > 0 then 'no value'
        when readings.oil_temp is null and sensors.oil_temp_values > 0 then 'no value'
        when readings.brake_temp is null and sensors.brake_temp_values > 0 then 'no value'
    end as dropped_for
from {{ ref('int_racecar__records') }} as readings
inner join {{ ref('int_racecar__sensors') }} as sensors
    on
        readings.outing_group = sensors.outing_group
        and readings.sensor = sensors.sensor
        and readings.nearest_time between sensors.first_time and sensors.last_time
