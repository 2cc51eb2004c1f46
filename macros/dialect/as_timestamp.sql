{#- A time to the microsecond, with no zone. -#}
{% macro as_timestamp(value) -%}
    {{ dbt.cast(value, 'timestamp') | trim }}
{%- endmacro %}
