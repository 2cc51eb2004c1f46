{#- What all copies of a message share. -#}
{% macro device_and_id() -%}
    concat(device_id, '|', message_id)
{%- endmacro %}
