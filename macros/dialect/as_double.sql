{#- A 64-bit float. -#}
{% macro as_double(value) -%}
    {{ return(adapter.dispatch('as_double')(value)) }}
{%- endmacro %}

{% macro default__as_double(value) -%}
    cast({{ value }} as double)
{%- endmacro %}

{% macro sqlserver__as_double(value) -%}
    cast({{ value }} as float)
{%- endmacro %}
