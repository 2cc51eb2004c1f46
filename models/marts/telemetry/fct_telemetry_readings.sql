-- An id comes again when a message is redelivered or corrected, or its counter restarts or sticks.
{{ by_group(
    device_and_id(), changes_in='stg_telemetry__changes', loads_in='int_telemetry__alert_changes'
) }}

{{ with_ranked_messages() }}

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
from deliveries
where recency = 1
