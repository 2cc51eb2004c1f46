-- With this dependency, only loads of the areas that alerts read have the alerts rebuilt.
-- depends_on: {{ ref('int_alerts__deliveries') }}
select
    cast(loaded_at as date) as load_date,
    changed_at_position
from {{ ref('stg_lake__reads') }}
