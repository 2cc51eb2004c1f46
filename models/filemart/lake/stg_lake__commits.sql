-- A model finds its changed groups in the rows that were replaced or taken out. Once those have
-- left the lake, a model from before the change cannot catch up, and is rebuilt whole.
with entries as (
    select
        ledger_position,
        commit_id,
        max(coalesce(dropped_up_to, 0)) over () as dropped_up_to
    from {{ ref('stg_lake__entries') }}
)

select distinct
    ledger_position,
    commit_id
from entries
where ledger_position >= dropped_up_to
