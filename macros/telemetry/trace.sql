{#- Every delivery of the message. A withdrawn delivery may have been its first. -#}
{% macro trace_fct_telemetry_readings() -%}
    with deliveries as (
        select * from {{ ref('stg_telemetry__messages') }} where {{ in_changed_groups() }}
    )

    select
        {{ line_of('deliveries', counts='coalesce(copies.is_counted, 1) = 1') }},
        hash(deliveries.temperature, deliveries.light, deliveries.sound) as content
    from traced
    inner join deliveries using (device_id, message_id)
    left join {{ ref('int_telemetry__copies') }} as copies
        on (deliveries.load_id, deliveries.line_number) = (copies.load_id, copies.line_number)
    where traced.enqueued_at between coalesce(copies.message_at, deliveries.enqueued_at)
        and coalesce(copies.last_enqueued_at, deliveries.enqueued_at)
{%- endmacro %}


{% macro trace_fct_watched_readings_to_fct_telemetry_readings() -%}
    select traced.traced_row, messages.*
    from traced
    inner join {{ published('dim_alert_conditions') }} as conditions using (condition_id)
    inner join {{ published('fct_telemetry_readings') }} as messages using (load_id, device_id)
    where traced.reading_at = messages.enqueued_at
        and traced.reading_value = case lower(conditions.metric)
            when 'temperature' then messages.temperature
            when 'light' then messages.light
            when 'sound' then messages.sound
        end
{%- endmacro %}
