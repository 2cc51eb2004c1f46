select
    message_id,
    device_id,
    {{ as_reading('temperature') }} as temperature,
    {{ as_reading('light') }} as light,
    {{ as_reading('sound') }} as sound,
    enqueued_at,
    case when {{ is_possible_since_1971('enqueued_at', 'loaded_at') }} then 1 else 0 end
        as has_possible_time,
    properties,
    load_id,
    loaded_at,
    line_number
from {{ live_rows(source('telemetry', 'messages')) }}
