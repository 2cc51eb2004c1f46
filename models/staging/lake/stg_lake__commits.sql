select
    ledger_position,
    commit_id,
    case when ledger_position = max(ledger_position) over () then 1 else 0 end as is_latest
from {{ ref('stg_lake__entries') }}
group by ledger_position, commit_id
