{{ by_group('hour_start', changes_in='int_alerts__changes') }}

with verdicts as (
    select
        conditions.condition_id,
        readings.device_id,
        readings.reading_at,
        readings.hour_start,
        readings.reading_value,
        readings.unit,
        readings.load_id,
        case
            when readings.reading_value > conditions.threshold
                then case when conditions.operator in ('>', '>=', '!=') then 1 else 0 end
            when readings.reading_value < conditions.threshold
                then case when conditions.operator in ('<', '<=', '!=') then 1 else 0 end
            when conditions.operator in ('=', '>=', '<=') then 1
            else 0
        end as is_met
    from {{ ref('int_alerts__readings') }} as readings
    inner join {{ ref('dim_alert_conditions') }} as conditions
        on lower(readings.metric) = lower(conditions.metric)
    where {{ in_changed_groups() }} and {{ watches_type('conditions', 'readings.device_type') }}
),

-- Two types of file, or two messages, can report one metric at one instant. The later load wins
-- and, within a load, the reading that meets the condition.
ranked as (
    select
        *,
        row_number() over (
            partition by condition_id, device_id, reading_at
            order by load_id desc, is_met desc, reading_value desc
        ) as preference
    from verdicts
)

select
    condition_id,
    device_id,
    reading_at,
    hour_start,
    reading_value,
    {{ as_text('unit') }} as unit,
    is_met,
    load_id
from ranked
where preference = 1
