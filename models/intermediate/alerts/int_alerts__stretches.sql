-- A stretch is a series of readings that all meet a condition, or all fail it. Stretches are cut
-- on the hour, so that a build sorts only the readings of the hours that changed.
{{ by_group('hour_start', changes_in='int_alerts__changes') }}

with instants as (
    select
        readings.condition_id,
        conditions.max_gap_seconds,
        readings.device_id,
        readings.hour_start,
        readings.reading_at,
        readings.is_met
    from {{ ref('fct_watched_readings') }} as readings
    inner join {{ ref('dim_alert_conditions') }} as conditions
        on readings.condition_id = conditions.condition_id
    where {{ in_changed_groups() }}
),

neighbours as (
    select
        *,
        lag(reading_at) over (
            partition by condition_id, device_id, hour_start order by reading_at
        ) as previous_at,
        lag(is_met) over (
            partition by condition_id, device_id, hour_start order by reading_at
        ) as previous_is_met,
        lead(reading_at) over (
            partition by condition_id, device_id, hour_start order by reading_at
        ) as next_at,
        lead(is_met) over (
            partition by condition_id, device_id, hour_start order by reading_at
        ) as next_is_met
    from instants
),

marked as (
    select
        *,
        case
            when previous_is_met = is_met
                and {{ seconds_between('previous_at', 'reading_at') }} <= max_gap_seconds then 0
            else 1
        end as is_first,
        case
            when next_is_met = is_met
                and {{ seconds_between('reading_at', 'next_at') }} <= max_gap_seconds then 0
            else 1
        end as is_last
    from neighbours
),

-- With only the first and last readings kept, a stretch starts at the row before its last.
ends as (
    select
        *,
        lag(reading_at) over (
            partition by condition_id, device_id, hour_start order by reading_at
        ) as previous_end_at
    from marked
    where is_first = 1 or is_last = 1
)

select
    condition_id,
    device_id,
    hour_start,
    case when is_first = 1 then reading_at else previous_end_at end as first_at,
    reading_at as last_at,
    is_met
from ends
where is_last = 1
