-- A device's files may come every few seconds. This keeps the few of each date that its rhythm
-- and its horizon depend on, so that those models stay quick.
{{ by_group('load_date', changes_in='int_alerts__load_changes') }}

with delivered as (
    select * from {{ ref('int_alerts__deliveries') }}
    where {{ in_changed_groups('cast(loaded_at as date)') }}
),

-- A clock that is ahead would make the other devices of its file look silent.
file_ends as (
    select
        load_id,
        max(case when newest_reading_at <= loaded_at then newest_reading_at end) as file_newest_at
    from delivered
    group by load_id
),

-- Files that end at the same reading of a device are one delivery, which came with the first.
deliveries as (
    select
        delivered.device_type,
        delivered.device_id,
        cast(delivered.loaded_at as date) as load_date,
        delivered.newest_reading_at,
        min(delivered.load_id) as load_id,
        min(delivered.loaded_at) as loaded_at,
        max(delivered.loaded_at) as last_repeated_at,
        max(file_ends.file_newest_at) as file_newest_at
    from delivered
    inner join file_ends on delivered.load_id = file_ends.load_id
    group by
        delivered.device_type, delivered.device_id, cast(delivered.loaded_at as date),
        delivered.newest_reading_at,
        case when delivered.newest_reading_at is null then delivered.load_id end
),

files as (
    select
        *,
        lead(loaded_at) over (
            partition by device_type, device_id, load_date order by loaded_at, load_id
        ) as next_that_date_at,
        row_number() over (
            partition by device_type, device_id, load_date order by loaded_at, load_id
        ) as file_number,
        max(newest_reading_at) over (partition by device_type, device_id, load_date)
            as newest_that_date_at
    from deliveries
),

waits as (
    select
        *,
        {{ seconds_between('loaded_at', 'next_that_date_at') }} as wait_seconds,
        case
            when {{ minute_number('next_that_date_at') }} = {{ minute_number('loaded_at') }} then 0
            else 1
        end as ends_minute
    from files
),

minutes as (
    select
        *,
        sum(ends_minute) over (
            partition by device_type, device_id, load_date order by file_number
            rows unbounded preceding
        ) as minute_place
    from waits
),

-- Only a long wait can have been late, and its rhythm is learnt from the 20 deliveries before it.
counted as (
    select
        *,
        min(case
            when wait_seconds is null or wait_seconds > {{ least_learnt_allowance_seconds() }}
                then minute_place
        end) over (
            partition by device_type, device_id, load_date order by file_number desc
            rows unbounded preceding
        ) - minute_place as deliveries_to_long_wait
    from minutes
)

select
    device_type,
    device_id,
    load_id,
    load_date,
    loaded_at,
    last_repeated_at,
    next_that_date_at,
    newest_reading_at,
    file_newest_at
from counted
-- A date's first file may only repeat the readings of the date before, so its second is kept too.
where
    file_number <= 2
    or newest_reading_at = newest_that_date_at
    or (ends_minute = 1 and deliveries_to_long_wait <= 20)
    or wait_seconds > (
        select {{ twice_the_rhythm('60 * min(declared.every_minutes)') }}
        from {{ ref('stg_alerts__rhythms') }} as declared
    )
