-- One copy of a message can move it from, or to, the hour and the load of any other copy of its id.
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
