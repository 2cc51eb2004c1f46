{{ config(materialized='table') }}

with hours as (
    select
        outing_slot,
        outing_folder,
        sensor,
        load_id,
        min(nearest_time) as first_time,
        max(nearest_time) as last_time,
        row_number() over (
            partition by load_id order by count(*) desc, min(nearest_time) asc
        ) as busiest_first
    from {{ ref('stg_racecar__readings') }}
    group by outing_slot, outing_folder, sensor, load_id, {{ start_of_hour('nearest_time') }}
),

files as (
    select
        slots.current_group as outing_group,
        hours.outing_folder,
        hours.sensor,
        hours.load_id,
        min(hours.first_time) as first_time,
        max(hours.last_time) as last_time,
        max(case
            when hours.busiest_first = 1 and hours.outing_folder is not null then hours.first_time
        end) as usual_time
    from hours
    inner join {{ ref('stg_racecar__changes') }} as slots on hours.outing_slot = slots.outing_group
    group by slots.current_group, hours.outing_folder, hours.sensor, hours.load_id
),

overlapping as (
    select
        own.*,
        other.load_id as other_load_id,
        other.first_time as other_first_time,
        other.last_time as other_last_time
    from files as own
    inner join files as other
        on
            own.outing_group = other.outing_group and own.sensor = other.sensor
            and own.load_id <> other.load_id
            and own.first_time <= other.last_time and own.last_time >= other.first_time
),

seconds as (
    select
        readings.load_id,
        readings.reading_time,
        count(*) as readings,
        max(count(*)) over (partition by readings.load_id) as rate
    from {{ ref('stg_racecar__readings') }} as readings
    where
        readings.reading_time is not null
        and readings.load_id in (select overlapping.load_id from overlapping)
    group by readings.load_id, readings.reading_time
),

-- A clock of whole seconds tells readings apart only by their order. A file that starts in the
-- middle of another's second must not number its readings from 1, or they would replace the first.
first_seconds as (
    select
        pairs.*,
        own.readings as own_readings,
        other.readings as other_readings,
        case
            when pairs.other_last_time > pairs.first_time then other.readings
            when other.rate > own.rate then other.rate
            else own.rate
        end as whole_second
    from overlapping as pairs
    left join seconds as own on pairs.load_id = own.load_id and pairs.first_time = own.reading_time
    left join seconds as other
        on
            pairs.other_load_id = other.load_id and pairs.first_time = other.reading_time
            and pairs.first_time > pairs.other_first_time
),

-- Such a file's readings follow the other file's if both fit in one second. Otherwise they are
-- taken for the last readings of that second.
shifts as (
    select
        outing_group,
        load_id,
        max(case
            when other_readings is null then 0
            when other_readings + own_readings <= whole_second then other_readings
            when last_time > first_time and own_readings < whole_second
                then whole_second - own_readings
            else 0
        end) as readings_before
    from first_seconds
    group by outing_group, load_id
)

select
    files.*,
    case when shifts.load_id is null then 0 else 1 end as overlaps_another,
    coalesce(shifts.readings_before, 0) as readings_before
from files
left join shifts on files.outing_group = shifts.outing_group and files.load_id = shifts.load_id
