{#- A length in metres, an angle in degrees or a speed in metres an hour. Null if the seed
    drilling_units does not list the unit for that quantity. -#}
{% macro converted(value, unit, quantity) -%}
    {{ value }} * (
        select max(units.factor) from {{ ref('stg_drilling__units') }} as units
        where units.quantity = '{{ quantity }}' and units.unit = lower({{ unit }})
    )
{%- endmacro %}
