with silences as (
    select
        conditions.rule_id,
        conditions.condition_id,
        silences.device_type,
        silences.device_id,
        silences.overdue_at,
        silences.next_loaded_at,
        silences.silent_until as held_until
    from {{ ref('dim_alert_conditions') }} as conditions
    inner join {{ ref('int_alerts__silences') }} as silences
        on {{ watches_type('conditions', 'silences.device_type') }}
    where conditions.operator = 'silent'
),

-- A device with two types of file is silent while either is overdue.
neighbours as (
    select
        *,
        max(held_until) over (
            partition by condition_id, device_id order by overdue_at, device_type
            rows between unbounded preceding and 1 preceding
        ) as earlier_until
    from silences
),

joined_up as (
    select
        *,
        max(case when earlier_until >= overdue_at then null else overdue_at end) over (
            partition by condition_id, device_id order by overdue_at, device_type
            rows unbounded preceding
        ) as held_from
    from neighbours
)

select
    rule_id,
    condition_id,
    device_id,
    held_from as met_since,
    held_from,
    max(held_until) as held_until,
    case when count(next_loaded_at) = count(*) then 'recovered' else 'firing' end as status
from joined_up
group by rule_id, condition_id, device_id, held_from
