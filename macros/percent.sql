{#- From 0 to 100; null where there is nothing to divide by. -#}
{% macro percent(part, whole) -%}
    100 * {{ as_double(part) }} / nullif({{ whole }}, 0)
{%- endmacro %}
