{{ by_group('hour_start', changes_in='int_telemetry__alert_changes') }}

with readings as (
    select
        *,
        {{ start_of_hour('enqueued_at') }} as hour_start
    from {{ ref('fct_telemetry_readings') }}
    where has_possible_time = 1 and {{ in_changed_groups(start_of_hour('enqueued_at')) }}
)

select
    device_id,
    hour_start,
    cast(count(*) as bigint) as message_count,
    cast(count(temperature) as bigint) as reading_count,
    avg(temperature) as avg_temperature,
    min(temperature) as min_temperature,
    max(temperature) as max_temperature,
    avg(light) as avg_light,
    avg(sound) as avg_sound,
    min(enqueued_at) as first_enqueued_at,
    max(enqueued_at) as last_enqueued_at
from readings
group by device_id, hour_start
