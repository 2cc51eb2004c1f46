-- A clock of whole seconds tells readings apart only by their order. A file that starts in the
-- middle of another's second must not number its readings from 1, or they would replace the first.
{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with seconds as (
    select
        slots.current_group as outing_group,
        readings.sensor,
        readings.load_id,
        readings.reading_time,
        count(*) as readings
    from {{ ref('stg_racecar__readings') }} as readings
    inner join {{ ref('stg_racecar__changes') }} as slots
        on readings.outing_slot = slots.outing_group
    where readings.reading_time is not null and {{ in_changed_groups('slots.current_group') }}
    group by slots.current_group, readings.sensor, readings.load_id, readings.reading_time
),

files as (
    select
        outing_group,
        sensor,
        load_id,
        min(reading_time) as first_time,
        max(reading_time) as last_time,
        max(readings) as rate
    from seconds
    group by outing_group, sensor, load_id
),

shared_seconds as (
    select
        own.outing_group,
        own.load_id,
        own.first_time,
        own_second.readings as own_readings,
        other_second.readings as other_readings,
        case when own.last_time > own.first_time then 1 else 0 end as goes_on,
        case
            when other.last_time > own.first_time then other_second.readings
            when other.rate > own.rate then other.rate
            else own.rate
        end as whole_second
    from files as own
    inner join files as other
        on own.outing_group = other.outing_group and own.sensor = other.sensor
            and own.first_time > other.first_time and own.first_time <= other.last_time
    inner join seconds as own_second
        on own.load_id = own_second.load_id and own.first_time = own_second.reading_time
    inner join seconds as other_second
        on other.load_id = other_second.load_id and own.first_time = other_second.reading_time
)

-- They follow the other file's if both fit in a second, and otherwise end with the second.
select
    outing_group,
    load_id,
    first_time,
    max(case
        when other_readings + own_readings <= whole_second then other_readings
        when goes_on = 1 and own_readings < whole_second then whole_second - own_readings
        else 0
    end) as readings_before
from shared_seconds
group by outing_group, load_id, first_time
