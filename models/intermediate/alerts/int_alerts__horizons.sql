-- How far each device's readings are known. Only its own files tell, since other devices' files
-- may arrive sooner.
with deliveries as (
    select
        device_type,
        device_id,
        newest_reading_at,
        file_newest_at,
        max(newest_reading_at) over (partition by device_type, device_id) as device_newest_at
    from {{ ref('int_alerts__notable_deliveries') }}
),

-- If the file with a device's newest reading has later ones of others, it was silent until then.
reaches as (
    select
        device_type,
        device_id,
        max(case
            when file_newest_at > device_newest_at then file_newest_at else device_newest_at
        end) as known_until
    from deliveries
    where newest_reading_at = device_newest_at
    group by device_type, device_id
),

metrics as (
    select distinct
        device_type,
        device_id,
        metric
    from {{ ref('int_alerts__metric_hours') }}
)

-- If two types of file report one metric, the device is overdue only when both are.
select
    conditions.condition_id,
    metrics.device_id,
    max(reaches.known_until) as known_until,
    min(case when silences.device_id is null then 0 else 1 end) as is_overdue
from {{ ref('dim_alert_conditions') }} as conditions
inner join metrics
    on lower(conditions.metric) = lower(metrics.metric)
        and {{ watches_type('conditions', 'metrics.device_type') }}
inner join reaches
    on metrics.device_type = reaches.device_type and metrics.device_id = reaches.device_id
left join {{ ref('int_alerts__silences') }} as silences
    on metrics.device_type = silences.device_type and metrics.device_id = silences.device_id
        and silences.next_loaded_at is null
group by conditions.condition_id, metrics.device_id
