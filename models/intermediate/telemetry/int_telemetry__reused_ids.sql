{{ by_group(
    device_and_id(), changes_in='stg_telemetry__changes', loads_in='int_telemetry__alert_changes'
) }}

select
    device_id,
    message_id,
    max(load_id) as load_id
from {{ ref('fct_telemetry_readings') }}
where {{ in_changed_groups() }}
group by device_id, message_id
having count(*) > 1
