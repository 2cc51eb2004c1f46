-- Of a date on which a device never met the condition, only the start can end a run.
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

stretches as (
    select
        stretches.*,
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

joined_up as (
    select
        *,
        max(starts_run_at) over (
            partition by condition_id, device_id order by first_at rows unbounded preceding
        ) as started_at
    from judged
)

select
    condition_id,
    device_id,
    started_at,
    case when status = 'recovered' then next_at else last_at end as ended_at,
    status
from joined_up
where status is not null
