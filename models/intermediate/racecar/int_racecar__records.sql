{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with records as (
    select
        records.*,
        files.outing_group,
        files.usual_time,
        files.overlaps_another,
        case when records.reading_time = files.first_time then files.readings_before else 0 end
            as readings_before,
        -- A GPS gives such a time before its first fix.
        case
            when abs({{ seconds_between('files.usual_time', 'records.nearest_time') }}) > 7 * 86400
                then 'stray'
            when not {{ is_possible_time('records.reading_time', 'records.loaded_at') }}
                then 'future'
        end as clock_fault
    from {{ ref('stg_racecar__readings') }} as records
    inner join {{ ref('stg_racecar__changes') }} as slots
        on records.outing_slot = slots.outing_group
    inner join {{ ref('int_racecar__files') }} as files
        on slots.current_group = files.outing_group and records.load_id = files.load_id
    where {{ in_changed_groups('files.outing_group') }}
),

timed as (
    select
        outing_group,
        load_id,
        line_number,
        sensor,
        overlaps_another,
        readings_before,
        case when clock_fault = 'stray' then null else reading_time end as reading_time,
        case when clock_fault = 'stray' then usual_time else nearest_time end as nearest_time,
        case when reading_time is not null then clock_fault end as clock_fault,
        lat,
        lon,
        speed,
        revs,
        oil_temp,
        brake_temp
    from records
),

-- Sensors' readings of one time are paired by this number. It is given before any is dropped, or
-- the rest of that second would pair with the wrong ones.
numbered as (
    select
        *,
        readings_before + row_number() over (
            partition by load_id, nearest_time, reading_time order by line_number
        ) as reading_number,
        readings_before + count(*) over (
            partition by load_id, nearest_time, reading_time order by line_number
            rows between unbounded preceding and unbounded following
        ) as last_number
    from timed
),

-- Where files overlap, the latest load's copy of a reading counts.
copies as (
    select
        outing_group,
        sensor,
        nearest_time,
        reading_time,
        reading_number,
        max(load_id) as load_id,
        max(reading_number) over (partition by outing_group, sensor, nearest_time, reading_time)
            as last_number
    from numbered
    where overlaps_another = 1
    group by outing_group, sensor, nearest_time, reading_time, reading_number
)

select
    numbered.outing_group,
    numbered.load_id,
    numbered.line_number,
    numbered.sensor,
    numbered.reading_time,
    numbered.nearest_time,
    cast(numbered.reading_number as integer) as reading_number,
    coalesce(copies.last_number, numbered.last_number) as readings_at_time,
    numbered.clock_fault,
    numbered.lat,
    numbered.lon,
    numbered.speed,
    numbered.revs,
    numbered.oil_temp,
    numbered.brake_temp
from numbered
left join copies
    on
        numbered.outing_group = copies.outing_group
        and numbered.sensor = copies.sensor
        and numbered.nearest_time = copies.nearest_time
        and {{ is_same('numbered.reading_time', 'copies.reading_time') }}
        and numbered.reading_number = copies.reading_number
where copies.load_id is null or numbered.load_id = copies.load_id
