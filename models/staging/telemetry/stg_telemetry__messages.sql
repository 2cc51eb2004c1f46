-- Firmware sends the largest float, 3.4e38, for "no reading". Summed, it would ruin every mean.
select
    message_id,
    device_id,
    case when abs(temperature) < 1e38 then temperature end as temperature,
    case when abs(light) < 1e38 then light end as light,
    case when abs(sound) < 1e38 then sound end as sound,
    enqueued_at,
    properties,
    load_id,
    loaded_at,
    line_number
from {{ live_rows(source('telemetry', 'messages')) }}
