{#- Unicode text. -#}
{% macro as_text(value) -%}
    {{ return(adapter.dispatch('as_text')(value)) }}
{%- endmacro %}

{% macro default__as_text(value) -%}
    cast({{ value }} as varchar)
{%- endmacro %}

{% macro sqlserver__as_text(value) -%}
    cast({{ value }} as nvarchar(4000))
{%- endmacro %}

{% macro spark__as_text(value) -%}
    cast({{ value }} as string)
{%- endmacro %}
