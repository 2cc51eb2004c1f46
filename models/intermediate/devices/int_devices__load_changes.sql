select
    load_id,
    changed_at_position
from {{ ref('stg_lake__loads') }}
where area = 'devices'
