-- Walk through each rule's and device's changes in order, counting the conditions that are held.
with holds as (
    select * from {{ ref('int_alerts__holds') }}
    union all
    select * from {{ ref('int_alerts__silent_holds') }}
),

rules as (
    select
        rule_id,
        severity,
        count(*) as conditions
    from {{ ref('dim_alert_conditions') }}
    group by rule_id, severity
),

-- Within one instant, a recovery (0) has already happened when a hold begins (1), while a run
-- that ends at its last reading is still held. Of two such ends, no_data (2) beats firing (3).
changes as (
    select
        rule_id,
        device_id,
        condition_id,
        met_since,
        status,
        held_from as changed_at,
        1 as turn,
        1 as step
    from holds
    union all
    select
        rule_id,
        device_id,
        condition_id,
        met_since,
        status,
        held_until as changed_at,
        case status when 'recovered' then 0 when 'no_data' then 2 else 3 end as turn,
        -1 as step
    from holds
),

counted as (
    select
        rule_id,
        device_id,
        changed_at as fired_at,
        sum(step) over (
            partition by rule_id, device_id order by changed_at, turn, condition_id
            rows unbounded preceding
        ) as conditions_held,
        max(met_since) over (
            partition by rule_id, device_id order by changed_at, turn, condition_id
            rows unbounded preceding
        ) as met_since,
        -- Once all are held, the next change is the first of them to end.
        lead(changed_at) over (
            partition by rule_id, device_id order by changed_at, turn, condition_id
        ) as held_until,
        lead(status) over (
            partition by rule_id, device_id order by changed_at, turn, condition_id
        ) as status
    from changes
),

alerts as (
    select
        counted.*,
        rules.severity,
        {{ seconds_between(as_timestamp("'1970-01-01'"), 'counted.fired_at') }} * 1e6
            as microseconds
    from counted
    inner join rules
        on counted.rule_id = rules.rule_id and counted.conditions_held = rules.conditions
)

select
    {{ as_text("concat(rule_id, '|', device_id, '|', cast(round(microseconds, 0) as bigint))") }}
        as alert_id,
    rule_id,
    device_id,
    severity,
    met_since,
    fired_at,
    held_until,
    case when status <> 'firing' then held_until end as ended_at,
    {{ as_text('status') }} as status
from alerts
