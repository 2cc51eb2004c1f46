{{ by_group(
    device_and_id(), changes_in='stg_telemetry__changes', loads_in='int_telemetry__alert_changes'
) }}

with copies as (
    select * from {{ ref('int_telemetry__copies') }}
    where {{ in_changed_groups() }}
),

deliveries as (
    select * from {{ ref('stg_telemetry__messages') }}
    where {{ in_changed_groups() }}
)

-- An id that came once is a message as it stands.
select
    message_id,
    device_id,
    temperature,
    light,
    sound,
    enqueued_at,
    properties,
    1 as delivery_count,
    load_id,
    loaded_at,
    enqueued_at as last_enqueued_at,
    has_possible_time
from deliveries
where
    not exists (
        select 1 from copies
        where copies.device_id = deliveries.device_id and copies.message_id = deliveries.message_id
    )
union all
select
    message_id,
    device_id,
    temperature,
    light,
    sound,
    message_at as enqueued_at,
    properties,
    delivery_count,
    load_id,
    loaded_at,
    last_enqueued_at,
    has_possible_time
from copies
where is_counted = 1
