{{ config(materialized='table') }}

with metrics as (
    select distinct
        device_type,
        device_id,
        metric,
        device_part,
        unit
    from {{ ref('fct_device_readings') }}
),

-- A metric is inlet.temp only on days with several probes, and temp on the others. An alert rule
-- on inlet.temp misses those others, and one on temp may see a different probe each day.
unsteady_names as (
    select
        parted.device_type,
        whole.metric
    from metrics as parted
    inner join metrics as whole
        on parted.device_type = whole.device_type and parted.device_id = whole.device_id
            and parted.metric = concat(parted.device_part, '.', whole.metric)
    union all
    select
        device_type,
        metric
    from metrics
    group by device_type, device_id, metric
    having min(device_part) <> max(device_part)
),

findings as (
    select
        'conflicting_values' as kind,
        load_id,
        concat(
            'Readings that have different values for one device and time: ', count(*),
            ', such as of ', min(metric), '. The last counts, and the others are left out.'
        ) as detail,
        concat(
            'See is_disputed in fct_device_readings. If a field tells them apart, make it the ',
            'name_field in seeds/device_types.csv, or join it to the time_field if it is part of ',
            'the time. If the clocks went back, fill the time_zone. Then run `filemart reload` ',
            'with the name of the file or its folder.'
        ) as advice
    from {{ ref('fct_device_readings') }}
    where is_disputed = 1
    group by load_id
    union all
    select
        'metric_changes_name' as kind,
        cast(null as bigint) as load_id,
        concat(
            device_type, ': ', min(metric), ' comes from several probes, channels or lists, but ',
            'does not start with their name on days that have only one of them.'
        ) as detail,
        concat(
            'See device_part in fct_device_readings. Make its field, or {list}, the name_field in ',
            'seeds/device_types.csv, or write none there if it does not matter. Then run ',
            '`filemart reload` with the folder of the type.'
        ) as advice
    from unsteady_names
    group by device_type
    union all
    select
        'mixed_units' as kind,
        cast(null as bigint) as load_id,
        concat(
            device_type, ', ', device_id, ': ', metric, ' has readings in ', min(unit), ' and in ',
            max(unit), '.'
        ) as detail,
        'Compare its readings by their unit, or send the files again in one unit.' as advice
    from metrics
    group by device_type, device_id, metric
    having min(unit) <> max(unit)
)

{{ as_findings('devices') }}
