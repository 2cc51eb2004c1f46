-- A new copy of a message can change its time and load. So the hours and loads of all the other
-- copies of its id change too.
select
    load_id,
    hour_start,
    changed_at_position
from {{ ref('int_telemetry__ids') }}
union all
select
    load_id,
    hour_start,
    changed_at_position
from {{ ref('int_telemetry__repeated_ids') }}
