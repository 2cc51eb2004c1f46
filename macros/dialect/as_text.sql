{#- Unicode text, in which case matters. Engines spell floats and times differently. -#}
{% macro as_text(value) -%}
    {{ dbt.cast(value, 'varchar') | trim }}
{%- endmacro %}
