{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with readings as (
    select
        *,
        {{ seconds_between(start_of_hour('reading_time'), 'reading_time') }} as past_the_hour,
        lag(nearest_time) over (
            partition by outing_group order by nearest_time, load_id, line_number
        ) as previous_time
    from {{ ref('int_racecar__readings') }}
    where {{ in_changed_groups() }}
),

-- Folders that differ only in case are one outing, spelled as its first file had it.
folders as (
    select
        outing_slot,
        outing_folder,
        row_number() over (partition by outing_slot order by min(load_id)) as oldest_first
    from {{ ref('stg_racecar__readings') }}
    where outing_folder is not null and {{ in_changed_groups('outing_slot') }}
    group by outing_slot, outing_folder
),

split as (
    select
        readings.*,
        folders.outing_folder,
        sum(case
            when folders.outing_folder is not null then 0
            when {{ seconds_between('readings.previous_time', 'readings.nearest_time') }} > 1800
                then 1
            else 0
        end) over (
            partition by readings.outing_group
            order by readings.nearest_time, readings.load_id, readings.line_number
            rows unbounded preceding
        ) as gaps_before
    from readings
    left join folders on readings.outing_group = folders.outing_slot and folders.oldest_first = 1
),

sensors as (
    select
        outing_group,
        outing_folder,
        gaps_before,
        sensor,
        min(nearest_time) as first_time,
        max(nearest_time) as last_time,
        max(load_id) as last_load_id,
        max(case when past_the_hour > floor(past_the_hour) then 1 else 0 end) as has_fractions,
        max(case when reading_time is not null then readings_at_time end) as most_at_one_time,
        max(speed) as top_speed,
        count(revs) as revs_values,
        count(oil_temp) as oil_temp_values,
        count(brake_temp) as brake_temp_values
    from split
    group by outing_group, outing_folder, gaps_before, sensor
),

-- The GPS sets the start, so that an outing keeps its name when another sensor's file comes late.
started as (
    select
        *,
        coalesce(
            min(case when sensor = 'gps' then first_time end)
                over (partition by outing_group, gaps_before),
            min(first_time) over (partition by outing_group, gaps_before)
        ) as started_at
    from sensors
)

select
    outing_group,
    -- No folder can have this name, since the names in its path are trimmed.
    coalesce(outing_folder, replace(left({{ as_text('started_at') }}, 19), ' ', ' / '))
        as outing_id,
    sensor,
    started_at,
    first_time,
    last_time,
    last_load_id,
    has_fractions,
    most_at_one_time,
    top_speed,
    case
        when top_speed is null and revs_values + oil_temp_values + brake_temp_values = 0 then 0
        else 1
    end as has_values,
    revs_values,
    oil_temp_values,
    brake_temp_values
from started
