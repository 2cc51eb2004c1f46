{#- The number that a text spells, or null. -#}
{% macro try_double(text) -%}
    {{ return(adapter.dispatch('try_double')(text)) }}
{%- endmacro %}

{% macro default__try_double(text) -%}
    try_cast({{ text }} as double)
{%- endmacro %}

{#- SQL Server reads empty text as 0. -#}
{% macro sqlserver__try_double(text) -%}
    try_cast(nullif(trim({{ text }}), '') as float)
{%- endmacro %}
