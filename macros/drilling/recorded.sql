{#- A log's number, or null for -999.25, the trade's null whether or not a file declares it. -#}
{% macro logged(value) -%}
    nullif({{ as_reading(value) }}, -999.25)
{%- endmacro %}


{#- A number, or null for any of the values by which writers say that they have none. -#}
{% macro recorded(value) -%}
    case when {{ value }} not in (-999.25, -999, -999.99, -9999) then {{ as_reading(value) }} end
{%- endmacro %}


{#- A header's depth, or null if it is negative. Marts apply this, so that snapshots keep what it said. -#}
{% macro header_depth(metres) -%}
    case when {{ metres }} >= 0 then {{ as_reading(metres) }} end
{%- endmacro %}
