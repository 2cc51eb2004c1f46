-- With this dependency, only loads of this area have its models rebuilt.
-- depends_on: {{ source('devices', 'fields') }}
select
    load_id,
    changed_at_position
from {{ ref('stg_lake__reads') }}
where area = 'devices'
