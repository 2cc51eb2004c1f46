-- A duplicate is compared only with the loads before it. So it must be compared again when an
-- existing load of its area changes, but not when a new one arrives.
with entries as (
    select * from {{ ref('stg_lake__entries') }}
),

amended as (
    select
        area,
        max(changed_at_position) as changed_at_position
    from entries
    where ledger_position < changed_at_position
    group by area
)

select
    entries.load_id,
    case
        when amended.changed_at_position > entries.changed_at_position
            then amended.changed_at_position
        else entries.changed_at_position
    end as changed_at_position
from entries
left join amended on entries.area = amended.area
where entries.status = 'duplicate'
