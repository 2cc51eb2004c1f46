{#- `numbered`: each header of a well or wellbore, in order of arrival. fct_header_deliveries and
    its trace both read this. -#}
{% macro with_numbered_headers() -%}
    with headers as (
        select
            {{ as_text("'well'") }} as object_type,
            well_uid as object_key,
            load_id,
            loaded_at,
            line_number,
            record_number,
            well_name as object_name,
            well_status as object_status,
            well_purpose as purpose,
            operator_name,
            {{ as_double('null') }} as md_m,
            {{ as_double('null') }} as planned_md_m
        from {{ ref('stg_drilling__wells') }}
        union all
        select
            {{ as_text("'wellbore'") }} as object_type,
            wellbore_key as object_key,
            load_id,
            loaded_at,
            line_number,
            record_number,
            wellbore_name as object_name,
            wellbore_status as object_status,
            wellbore_purpose as purpose,
            {{ as_text('null') }} as operator_name,
            {{ header_depth('md_m') }} as md_m,
            {{ header_depth('planned_md_m') }} as planned_md_m
        from {{ ref('stg_drilling__wellbores') }}
    ),

    numbered as (
        select
            *,
            row_number() over (partition by object_type, object_key order by load_id, record_number)
                as delivery_number
        from headers
    )
{%- endmacro %}
