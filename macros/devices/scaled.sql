{#- A number in its mapping's unit. With no mapping, it stays as it is. -#}
{% macro scaled(number, mapping) -%}
    coalesce({{ number }} / {{ mapping }}.divisor, {{ number }} * {{ mapping }}.scale, {{ number }})
    + coalesce({{ mapping }}.add_offset, 0)
{%- endmacro %}
