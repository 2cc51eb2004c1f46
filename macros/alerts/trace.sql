{#- The readings of its rule, from when they began to meet it until the alert ended. -#}
{% macro trace_fct_alerts_to_fct_watched_readings() -%}
    select traced.traced_row, readings.*
    from traced
    inner join {{ published('dim_alert_conditions') }} as conditions using (rule_id)
    inner join {{ published('fct_watched_readings') }} as readings using (condition_id, device_id)
    where readings.reading_at between traced.met_since and traced.held_until
{%- endmacro %}
