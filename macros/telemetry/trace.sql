{#- Every delivery of the message. The fact is asked anew for their span, which a withdrawn
    delivery may widen. -#}
{% macro trace_fct_telemetry_readings() -%}
    with deliveries as (
        select
            traced.traced_row,
            deliveries.*,
            hash(deliveries.temperature, deliveries.light, deliveries.sound) as content,
            deliveries.load_id = traced.load_id
                and content = hash(traced.temperature, traced.light, traced.sound) as could_count
        from traced
        inner join {{ ref('fct_telemetry_readings') }} as messages
            on traced.device_id = messages.device_id and traced.message_id = messages.message_id
                and traced.enqueued_at between messages.enqueued_at and messages.last_enqueued_at
        inner join {{ ref('stg_telemetry__messages') }} as deliveries
            on traced.device_id = deliveries.device_id and traced.message_id = deliveries.message_id
                and deliveries.enqueued_at between messages.enqueued_at and messages.last_enqueued_at
    )

    select
        traced_row,
        load_id,
        line_number,
        {{ first_counts('could_count desc, enqueued_at, line_number desc') }} as role,
        content
    from deliveries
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
