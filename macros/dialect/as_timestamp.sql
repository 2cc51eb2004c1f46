{#- A time to the microsecond, with no zone. -#}
{% macro as_timestamp(value) -%}
    {{ return(adapter.dispatch('as_timestamp')(value)) }}
{%- endmacro %}

{% macro default__as_timestamp(value) -%}
    cast({{ value }} as timestamp)
{%- endmacro %}

{% macro sqlserver__as_timestamp(value) -%}
    cast({{ value }} as datetime2(6))
{%- endmacro %}
