{#- How long a device may go without a file, given its rhythm. -#}
{% macro twice_the_rhythm(rhythm_seconds) -%}
    ceiling(2 * {{ rhythm_seconds }})
{%- endmacro %}


{#- Files that come very often arrive at the pace of the runs, and one slow run is no silence. -#}
{% macro least_learnt_allowance_seconds() -%} 300 {%- endmacro %}
