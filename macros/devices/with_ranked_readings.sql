{#- `readings`: every field that gives a metric of a device at a time, with the one that counts at
    recency 1. fct_device_readings and its trace both read this. -#}
{% macro with_ranked_readings() -%}
    with candidates as (
        select
            *,
            cast(reading_at as date) as reading_date
        from {{ ref('fct_device_fields') }}
        where outcome = 'reading' and {{ in_changed_groups('cast(reading_at as date)') }}
    ),

    -- Two probes' temperatures are two metrics, such as inlet.temp. A lone probe's is just temp.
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
            candidates.line_number,
            candidates.field_name,
            candidates.field_text,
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
{%- endmacro %}
