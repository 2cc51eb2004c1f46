{{ by_group('hour_start', changes_in='int_alerts__changes') }}

select distinct
    hour_start,
    device_type,
    device_id,
    metric
from {{ ref('int_alerts__readings') }}
where {{ in_changed_groups() }}
