-- Read this through live_rows(), rows_ever_loaded() or live_loads(), which keep to one area.
select
    *,
    case when ledger_position = changed_at_position then 1 else 0 end as is_live
from {{ ref('stg_lake__entries') }}
where status = 'loaded'
