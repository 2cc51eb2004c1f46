with messages as (
    select
        *,
        {{ start_of_hour('enqueued_at') }} as hour_start
    from {{ ref('fct_telemetry_readings') }}
    where has_possible_time = 1
),

metrics as (
    select 'temperature' as metric
    union all
    select 'light' as metric
    union all
    select 'sound' as metric
),

telemetry as (
    select
        messages.device_id,
        metrics.metric,
        messages.enqueued_at,
        messages.hour_start,
        case metrics.metric
            when 'temperature' then {{ as_double('messages.temperature') }}
            when 'light' then {{ as_double('messages.light') }}
            when 'sound' then {{ as_double('messages.sound') }}
        end as reading_value,
        messages.load_id
    from messages
    cross join metrics
)

select
    'telemetry' as device_type,
    device_id,
    metric,
    enqueued_at as reading_at,
    hour_start,
    reading_value,
    case when metric = 'temperature' then {{ as_text("'degrees'") }} end as unit,
    load_id
from telemetry
where reading_value is not null
