{{ config(materialized='table') }}

select
    device_type,
    metric,
    -- A reading from after its own load has a wrong clock, and would make all others look silent.
    max(case when reading_at <= loaded_at then reading_at end) as newest_reading_at
from {{ ref('int_alerts__readings') }}
group by device_type, metric
