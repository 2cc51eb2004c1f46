with readings as (
    select * from {{ ref('int_alerts__readings') }}
),

conditions as (
    select * from {{ ref('dim_alert_conditions') }}
)

select
    conditions.condition_id,
    readings.device_id,
    readings.hour_start,
    readings.reading_at,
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
from readings
inner join conditions on lower(readings.metric) = lower(conditions.metric)
where conditions.device_type is null or lower(conditions.device_type) = lower(readings.device_type)
