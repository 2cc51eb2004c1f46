-- From the hours, so that a new file does not have every message read again.
with periods as (
    select
        device_id,
        message_count,
        reading_count,
        avg_temperature,
        min_temperature,
        max_temperature,
        first_enqueued_at,
        last_enqueued_at
    from {{ ref('agg_telemetry_hours') }}
    union all
    -- A message with an impossible time is in no hour.
    select
        device_id,
        count(*) as message_count,
        count(temperature) as reading_count,
        avg(temperature) as avg_temperature,
        min(temperature) as min_temperature,
        max(temperature) as max_temperature,
        {{ as_timestamp('null') }} as first_enqueued_at,
        {{ as_timestamp('null') }} as last_enqueued_at
    from {{ ref('fct_telemetry_readings') }}
    where has_possible_time = 0
    group by device_id
)

select
    device_id,
    cast(sum(message_count) as bigint) as message_count,
    cast(sum(reading_count) as bigint) as reading_count,
    sum(avg_temperature * reading_count) / nullif(sum(reading_count), 0) as avg_temperature,
    min(min_temperature) as min_temperature,
    max(max_temperature) as max_temperature,
    min(first_enqueued_at) as first_enqueued_at,
    max(last_enqueued_at) as last_enqueued_at
from periods
group by device_id
