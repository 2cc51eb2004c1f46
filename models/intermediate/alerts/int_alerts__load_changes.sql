-- This keeps other areas' loads from making the alerts stale.
-- depends_on: {{ ref('int_alerts__deliveries') }}
select
    cast(loaded_at as date) as load_date,
    changed_at_position
from {{ ref('stg_lake__reads') }}
