-- A redelivery may carry any time, so only its id says which message it changes.
select
    message_id,
    device_id,
    {{ start_of_hour('enqueued_at') }} as hour_start,
    load_id,
    changed_at_position
from {{ rows_ever_loaded(source('telemetry', 'messages')) }}
