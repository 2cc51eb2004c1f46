select distinct
    device_type,
    device_id,
    metric
from {{ ref('int_alerts__metric_hours') }}
