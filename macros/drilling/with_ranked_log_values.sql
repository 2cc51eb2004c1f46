{#- `ranked`: every value of each of the `curves` at a time or depth, with the one that counts at
    recency 1. fct_log_values and its trace both read this. -#}
{% macro with_ranked_log_values() -%}
    with curves as (
        select * from {{ ref('int_drilling__curves') }}
        where {{ in_changed_groups() }}
    ),

    -- The names are joined last, so that the window below sorts narrow rows.
    placed as (
        select
            log_values.*,
            curves.series_number,
            {{ to_the_micrometre('log_values.index_value * curves.metres_per_index_unit') }} as depth_m
        from {{ ref('stg_drilling__log_values') }} as log_values
        inner join curves
            on log_values.load_id = curves.load_id and log_values.curve_number = curves.curve_number
        where (log_values.measured_at is not null or log_values.index_value is not null)
            and (
                curves.inherited_null_number is null
                or log_values.log_value is null
                or log_values.log_value <> curves.inherited_null_number
            )
    ),

    -- Where files overlap the later value wins. A null is no value, so it replaces nothing.
    ranked as (
        select
            *,
            row_number() over (
                partition by series_number, measured_at, coalesce(depth_m, index_value)
                order by load_id desc, data_row desc
            ) as recency
        from placed
    )
{%- endmacro %}
