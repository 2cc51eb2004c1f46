{#- A number in its mapping's unit. With no mapping, it stays as it is. -#}
{% macro scaled(number, mapping) -%}
    coalesce(
        {{ number }} / nullif({{ mapping }}.divisor, 0),
        {{ number }} * {{ mapping }}.scale,
        {{ number }}
    )
    + coalesce({{ mapping }}.add_offset, 0)
{%- endmacro %}


{#- A number of a seed. 0,1 has a decimal comma, but 1,000 could be one or a thousand, and is null. -#}
{% macro typed_number(text) -%}
    case
        when {{ text }} not like '%,___' or {{ text }} like '0,%'
            then {{ try_double("replace(" ~ text ~ ", ',', '.')") }}
    end
{%- endmacro %}
