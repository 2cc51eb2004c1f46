{#- A 64-bit float. -#}
{% macro as_double(value) -%}
    {{ dbt.cast(value, 'double') | trim }}
{%- endmacro %}
