-- An empty cell says "no such delay"; an absent column says nothing. This tells the two apart.
select
    load_id,
    {{ has_reported_columns('column_names') }}
from {{ ref('stg_lake__loads') }}
where area = 'flights' and status = 'loaded'
