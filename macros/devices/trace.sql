{#- Every field that gave this metric of the device at this time. -#}
{% macro trace_fct_device_readings() -%}
    {{ with_ranked_readings() }}

    select
        {{ line_of('readings', counts='recency = 1') }},
        hash(readings.reading_value, readings.unit) as content,
        concat(field_name, ' = ', field_text) as note
    from traced
    inner join readings using (device_type, device_id, metric, reading_at)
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
