-- A device is judged only by its own files, since those of others may be more punctual.
with deliveries as (
    select
        device_type,
        device_id,
        newest_reading_at,
        file_newest_at,
        max(newest_reading_at) over (partition by device_type, device_id) as device_newest_at
    from {{ ref('int_alerts__notable_deliveries') }}
),

-- Where the file with its newest reading goes on without it, it was silent for that long.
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

-- Of two types of file that report one metric, either can keep its run going.
select
    conditions.condition_id,
    metrics.device_id,
    max(reaches.known_until) as known_until,
    min(case when silences.device_id is null then 0 else 1 end) as is_overdue
from {{ ref('dim_alert_conditions') }} as conditions
inner join metrics
    on lower(conditions.metric) = lower(metrics.metric)
        and lower(coalesce(conditions.device_type, metrics.device_type))
        = lower(metrics.device_type)
inner join reaches
    on metrics.device_type = reaches.device_type and metrics.device_id = reaches.device_id
left join {{ ref('int_alerts__silences') }} as silences
    on metrics.device_type = silences.device_type and metrics.device_id = silences.device_id
        and silences.next_loaded_at is null
group by conditions.condition_id, metrics.device_id
