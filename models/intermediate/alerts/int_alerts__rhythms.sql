{{ config(materialized='table') }}

with declared as (
    select * from {{ ref('stg_alerts__rhythms') }}
),

-- A growing export repeats a dead device's old rows, which is no sign of life.
notable as (
    select
        *,
        row_number() over (
            partition by device_type, device_id, newest_reading_at order by loaded_at, load_id
        ) as times_sent,
        max(last_repeated_at) over () as latest_file_at
    from {{ ref('int_alerts__notable_deliveries') }}
),

files as (
    select
        deliveries.device_type,
        deliveries.device_id,
        deliveries.loaded_at,
        deliveries.latest_file_at,
        coalesce(deliveries.next_that_date_at, lead(deliveries.loaded_at) over (
            partition by deliveries.device_type, deliveries.device_id
            order by deliveries.loaded_at, deliveries.load_id
        )) as next_loaded_at,
        case when coalesce(own.type_key, of_type.type_key) is null then 0 else 1 end as is_declared,
        60 * case when own.type_key is null then of_type.every_minutes else own.every_minutes end
            as declared_seconds
    from notable as deliveries
    left join declared as own
        on lower(deliveries.device_type) = own.type_key and deliveries.device_id = own.device_id
    left join declared as of_type
        on lower(deliveries.device_type) = of_type.type_key and of_type.device_id = ''
    where deliveries.times_sent = 1 or deliveries.newest_reading_at is null
),

-- To learn a rhythm, the files of one minute of the clock are one delivery.
deliveries as (
    select
        *,
        lag(loaded_at) over (partition by device_type, device_id order by loaded_at) as previous_at
    from files
    where
        is_declared = 1 or next_loaded_at is null
        or {{ minute_number('next_loaded_at') }} > {{ minute_number('loaded_at') }}
),

waits as (
    select
        *,
        {{ seconds_between('previous_at', 'loaded_at') }} as wait_seconds
    from deliveries
),

compared as (
    select
        *,
        max(wait_seconds) over (
            partition by device_type, device_id order by loaded_at
            rows between 10 preceding and 1 preceding
        ) as longest_earlier_seconds
    from waits
),

-- A wait counts only as far as an earlier one was as long, so one outage sets no rhythm.
learnt as (
    select
        *,
        max(case
            when wait_seconds <= longest_earlier_seconds then wait_seconds
            else longest_earlier_seconds
        end) over (
            partition by device_type, device_id order by loaded_at rows 9 preceding
        ) as learnt_seconds
    from compared
),

rhythms as (
    select
        *,
        case when is_declared = 1 then declared_seconds else learnt_seconds end as rhythm_seconds,
        cast(case
            when is_declared = 1 then {{ twice_the_rhythm('declared_seconds') }}
            when {{ twice_the_rhythm('learnt_seconds') }} < {{ least_learnt_allowance_seconds() }}
                then {{ least_learnt_allowance_seconds() }}
            else {{ twice_the_rhythm('learnt_seconds') }}
        end as bigint) as allowed_seconds
    from learnt
)

select
    device_type,
    device_id,
    loaded_at,
    next_loaded_at,
    latest_file_at,
    is_declared,
    rhythm_seconds,
    {{ add_seconds('loaded_at', 'allowed_seconds') }} as overdue_at
from rhythms
-- A delivery whose next file came on time can raise no alert.
where
    next_loaded_at is null
    or {{ seconds_between('loaded_at', 'next_loaded_at') }} > allowed_seconds
