{#- `deliveries`: every delivery of each message, with the one that counts at recency 1.
    fct_telemetry_readings and its trace both read this. -#}
{% macro with_ranked_messages() -%}
    {%- set columns -%}
        message_id, device_id, temperature, light, sound, properties, has_possible_time,
        load_id, line_number, loaded_at
    {%- endset -%}
    with repeated as (
        select {{ device_and_id() }} as id
        from {{ ref('stg_telemetry__messages') }}
        where {{ in_changed_groups() }}
        group by {{ device_and_id() }}
        having count(*) > 1
    ),

    -- Most ids come once. They are spared the sorting, and stay in the order in which they came.
    repeats as (
        select
            *,
            dense_rank() over (partition by device_id, message_id order by enqueued_at) as time_number
        from {{ ref('stg_telemetry__messages') }}
        where {{ in_changed_groups() }} and {{ device_and_id() }} in (select repeated.id from repeated)
    ),

    compared as (
        select
            *,
            max(time_number) over (partition by device_id, message_id) as times_of_id,
            time_number - lag(time_number) over (
                partition by device_id, message_id, temperature, light, sound order by enqueued_at
            ) as times_since_same_readings,
            min(enqueued_at) over (partition by device_id, message_id, temperature, light, sound)
                as readings_first_at
        from repeats
    ),

    -- A redelivery has the readings that its id had the time before. Over 20 times, the id is stuck.
    judged as (
        select
            *,
            max(case when times_since_same_readings = 1 and times_of_id <= 20 then 1 else 0 end)
                over (partition by device_id, message_id, enqueued_at) as is_redelivery
        from compared
    ),

    copies as (
        select
            *,
            max(case when is_redelivery = 0 then enqueued_at end) over (
                partition by device_id, message_id order by enqueued_at rows unbounded preceding
            ) as message_at
        from judged
    ),

    -- A correction wins, even if the readings that it corrected are redelivered after it.
    ranked as (
        select
            *,
            count(*) over (partition by device_id, message_id, message_at) as delivery_count,
            max(enqueued_at) over (partition by device_id, message_id, message_at) as last_enqueued_at,
            row_number() over (
                partition by device_id, message_id, message_at order by
                    case when enqueued_at in (message_at, readings_first_at) then 0 else 1 end asc,
                    load_id desc, line_number desc
            ) as recency
        from copies
    ),

    deliveries as (
        select
            {{ columns }},
            message_at,
            last_enqueued_at,
            cast(delivery_count as integer) as delivery_count,
            recency
        from ranked
        union all
        select
            {{ columns }},
            enqueued_at as message_at,
            enqueued_at as last_enqueued_at,
            1 as delivery_count,
            1 as recency
        from {{ ref('stg_telemetry__messages') }}
        where {{ in_changed_groups() }} and {{ device_and_id() }} not in (select repeated.id from repeated)
    )
{%- endmacro %}
