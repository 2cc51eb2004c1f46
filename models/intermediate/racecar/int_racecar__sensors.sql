{{ config(materialized='table') }}

with records as (
    select
        *,
        {{ start_of_hour('nearest_time') }} as hour_start,
        {{ seconds_between(start_of_hour('nearest_time'), 'nearest_time') }} as past_the_hour
    from {{ ref('int_racecar__records') }}
),

-- No gap of over 30 minutes fits in a half hour, so the half hours are sorted, not the readings.
half_hours as (
    select
        outing_group,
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
    from records
    group by outing_group, sensor, hour_start, floor(past_the_hour / 1800)
),

-- Folders that differ only in case are one outing, spelled as its first file had it.
folders as (
    select
        outing_group,
        outing_folder,
        row_number() over (partition by outing_group order by load_id) as oldest_first
    from {{ ref('int_racecar__files') }}
),

gaps as (
    select
        half_hours.*,
        folders.outing_folder,
        max(half_hours.last_time) over (
            partition by half_hours.outing_group order by half_hours.first_time, half_hours.sensor
            rows between unbounded preceding and 1 preceding
        ) as previous_time
    from half_hours
    left join folders on half_hours.outing_group = folders.outing_group and folders.oldest_first = 1
),

-- Readings with no folder are split into outings at gaps of over 30 minutes.
split as (
    select
        *,
        sum(case
            when outing_folder is not null then 0
            when {{ seconds_between('previous_time', 'first_time') }} > 1800 then 1
            else 0
        end) over (
            partition by outing_group order by first_time, sensor rows unbounded preceding
        ) as outing_number
    from gaps
),

sensors as (
    select
        outing_group,
        outing_folder,
        sensor,
        -- The GPS sets the start, so that an outing keeps its name when another file comes late.
        coalesce(
            min(case when sensor = 'gps' then min(first_time) end)
                over (partition by outing_group, outing_number),
            min(min(first_time)) over (partition by outing_group, outing_number)
        ) as started_at,
        min(first_time) as first_time,
        max(last_time) as last_time,
        max(last_load_id) as last_load_id,
        max(has_fractions) as has_fractions,
        max(most_at_one_time) as most_at_one_time,
        max(top_speed) as top_speed,
        sum(revs_values) as revs_values,
        sum(oil_temp_values) as oil_temp_values,
        sum(brake_temp_values) as brake_temp_values
    from split
    group by outing_group, outing_folder, outing_number, sensor
)

select
    *,
    -- No folder can have this name, since the names in its path are trimmed.
    coalesce(outing_folder, replace(left({{ as_text('started_at') }}, 19), ' ', ' / '))
        as outing_id,
    case
        when top_speed is null and revs_values + oil_temp_values + brake_temp_values = 0 then 0
        else 1
    end as has_values
from sensors
