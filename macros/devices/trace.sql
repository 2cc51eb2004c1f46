{#- Every field that gave this metric of the device at this time. -#}
{% macro trace_fct_device_readings() -%}
    with fields as (
        select
            *,
            case
                when min(device_part) over metric_day <> max(device_part) over metric_day
                    then concat_ws('.', device_part, metric)
                else metric
            end as named_metric
        from {{ ref('fct_device_fields') }}
        where outcome = 'reading' and {{ in_changed_groups('cast(reading_at as date)') }}
        window metric_day as (partition by device_type, device_id, metric, cast(reading_at as date))
    )

    select
        traced_row,
        fields.load_id,
        fields.line_number,
        {{ first_counts('fields.load_id desc, record_number desc, field_position desc') }} as role,
        hash(fields.reading_value, fields.unit) as content,
        concat(fields.field_name, ' = ', fields.field_text) as note
    from traced
    inner join fields
        on traced.device_type = fields.device_type and traced.device_id = fields.device_id
            and traced.reading_at = fields.reading_at and traced.metric = fields.named_metric
{%- endmacro %}


{% macro trace_fct_unmapped_device_fields() -%}
    select traced.traced_row, load_id, fields.line_number, 'counts' as role
    from traced
    inner join {{ published('fct_device_fields') }} as fields using (load_id, field_name)
    where traced.reason = fields.outcome and traced.value_name = coalesce(fields.value_name, '')
{%- endmacro %}


{#- The record after which the device fell silent. -#}
{% macro trace_fct_silent_devices() -%}
    select traced.traced_row, fields.load_id, fields.line_number, 'counts' as role
    from traced
    inner join {{ published('fct_device_fields') }} as fields using (device_type, device_id)
    where traced.silent_since = fields.reading_at
{%- endmacro %}


{% macro trace_fct_watched_readings_to_fct_device_readings() -%}
    select traced.traced_row, readings.*
    from traced
    inner join {{ published('dim_alert_conditions') }} as conditions using (condition_id)
    inner join {{ published('fct_device_readings') }} as readings
        using (load_id, device_id, reading_at)
    where lower(conditions.metric) = lower(readings.metric)
{%- endmacro %}
