-- Judged by the times in the records, so this finds silence in history that was loaded at once.
-- No record is newer than its file, so a fast clock does not leave the other devices behind.
with devices as (
    select
        *,
        max(case when last_seen_at > last_loaded_at then last_loaded_at else last_seen_at end)
            over (partition by device_type) as type_seen_at,
        {{ seconds_between('first_seen_at', 'last_reading_at') }}
        / nullif({{ as_double('reading_count') }} / nullif(metric_count, 0) - 1, 0) as usual_seconds
    from {{ ref('dim_devices') }}
),

waits as (
    select
        *,
        {{ seconds_between('last_reading_at', 'last_seen_at') }} as own_seconds,
        {{ seconds_between('last_reading_at', 'type_seen_at') }} as type_seconds
    from devices
),

judged as (
    select
        *,
        case
            when reading_count = 0 then 'no readings'
            when own_seconds > 300 and own_seconds > 4 * coalesce(usual_seconds, 0)
                then 'readings stopped'
            when type_seconds > 300 and type_seconds > 4 * usual_seconds then 'records stopped'
        end as silence
    from waits
)

select
    device_type,
    device_id,
    {{ as_text('silence') }} as silence,
    coalesce(last_reading_at, first_seen_at) as silent_since
from judged
where silence is not null
