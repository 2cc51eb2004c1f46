{#- Whether a condition applies to a type of device. One that names no type applies to all. -#}
{% macro watches_type(conditions, device_type) -%}
    ({{ conditions }}.device_type is null or lower({{ conditions }}.device_type) = lower({{ device_type }}))
{%- endmacro %}
