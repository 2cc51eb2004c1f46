{#- So that 1000 ft and 304.8 m are one depth. The engines' round() differ on halves. -#}
{% macro to_the_micrometre(metres) -%}
    floor({{ metres }} * 1e6 + 0.5) / 1e6
{%- endmacro %}
