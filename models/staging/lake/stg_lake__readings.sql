select
    read_id,
    load_id,
    changed_at_position
from {{ ref('stg_lake__entries') }}
where status = 'loaded'
