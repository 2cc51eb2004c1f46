-- A run is a series of readings that meet a condition. It is held once it has lasted for the hold.
{{ config(materialized='table') }}

with dates as (
    select
        condition_id,
        device_id,
        cast(first_at as date) as reading_date,
        min(first_at) as first_at,
        max(is_met) as was_met
    from {{ ref('int_alerts__stretches') }}
    group by condition_id, device_id, cast(first_at as date)
),

-- On days with no breach, only the first stretch matters, since it can end the day before's run.
stretches as (
    select
        stretches.*,
        conditions.rule_id,
        conditions.hold_seconds,
        conditions.max_gap_seconds,
        horizons.known_until,
        horizons.is_overdue
    from {{ ref('int_alerts__stretches') }} as stretches
    inner join dates
        on stretches.condition_id = dates.condition_id and stretches.device_id = dates.device_id
            and cast(stretches.first_at as date) = dates.reading_date
    inner join {{ ref('dim_alert_conditions') }} as conditions
        on stretches.condition_id = conditions.condition_id
    inner join {{ ref('int_alerts__horizons') }} as horizons
        on stretches.condition_id = horizons.condition_id
            and stretches.device_id = horizons.device_id
    where dates.was_met = 1 or stretches.first_at = dates.first_at
),

neighbours as (
    select
        *,
        lag(last_at) over (partition by condition_id, device_id order by first_at) as previous_at,
        lag(is_met) over (
            partition by condition_id, device_id order by first_at
        ) as previous_is_met,
        lead(first_at) over (partition by condition_id, device_id order by first_at) as next_at,
        lead(is_met) over (partition by condition_id, device_id order by first_at) as next_is_met
    from stretches
),

judged as (
    select
        *,
        case
            when previous_is_met = 1
                and {{ seconds_between('previous_at', 'first_at') }}
                <= max_gap_seconds then null
            else first_at
        end as starts_run_at,
        -- Null where the run goes on into the next hour. Silence is never recovery.
        case
            when {{ seconds_between('last_at', 'coalesce(next_at, known_until)') }}
                > max_gap_seconds then 'no_data'
            when next_at is null and is_overdue = 1 then 'no_data'
            when next_at is null then 'firing'
            when next_is_met = 0 then 'recovered'
        end as status
    from neighbours
    where is_met = 1
),

runs as (
    select
        rule_id,
        condition_id,
        device_id,
        hold_seconds,
        max(starts_run_at) over (
            partition by condition_id, device_id order by first_at rows unbounded preceding
        ) as started_at,
        case when status = 'recovered' then next_at else last_at end as ended_at,
        status
    from judged
),

holds as (
    select
        *,
        {{ add_seconds('started_at', 'hold_seconds') }} as held_from
    from runs
    where status is not null
)

select
    rule_id,
    condition_id,
    device_id,
    started_at as met_since,
    held_from,
    ended_at as held_until,
    status
from holds
-- A recovered run ends just before ended_at, so at that instant it is no longer held.
where ended_at > held_from or (ended_at = held_from and status <> 'recovered')
