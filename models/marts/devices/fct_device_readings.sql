{{ by_group('reading_date', changes_in='int_devices__date_changes') }}

with candidates as (
    select
        *,
        cast(reading_at as date) as reading_date
    from {{ ref('fct_device_fields') }}
    where outcome = 'reading' and {{ in_changed_groups('cast(reading_at as date)') }}
),

-- Two probes' temperatures are two metrics. One probe's name would only lengthen the metric's.
in_parts as (
    select
        device_type,
        device_id,
        metric,
        reading_date
    from candidates
    where device_part is not null
    group by device_type, device_id, metric, reading_date
    having min(device_part) <> max(device_part)
),

named as (
    select
        candidates.device_type,
        candidates.device_id,
        candidates.reading_at,
        candidates.reading_date,
        candidates.reading_value,
        candidates.unit,
        candidates.load_id,
        candidates.record_number,
        candidates.field_position,
        candidates.device_part,
        case
            when in_parts.metric is null then candidates.metric
            else concat_ws('.', candidates.device_part, candidates.metric)
        end as metric
    from candidates
    left join in_parts
        on candidates.device_type = in_parts.device_type
            and candidates.device_id = in_parts.device_id
            and candidates.metric = in_parts.metric
            and candidates.reading_date = in_parts.reading_date
),

readings as (
    select
        *,
        row_number() over (
            partition by device_type, device_id, metric, reading_at
            order by load_id desc, record_number desc, field_position desc
        ) as recency,
        min(reading_value) over (partition by device_type, device_id, metric, reading_at, load_id)
            as lowest_in_file,
        max(reading_value) over (partition by device_type, device_id, metric, reading_at, load_id)
            as highest_in_file
    from named
)

select
    readings.device_type,
    readings.device_id,
    readings.metric,
    readings.reading_at,
    readings.reading_value,
    readings.unit,
    readings.reading_date,
    readings.load_id,
    loads.loaded_at,
    readings.device_part,
    case when readings.lowest_in_file < readings.highest_in_file then 1 else 0 end as is_disputed
from readings
inner join {{ ref('stg_devices__loads') }} as loads on readings.load_id = loads.load_id
where readings.recency = 1
