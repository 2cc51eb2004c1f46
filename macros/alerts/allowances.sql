{#- How long a device may go without a file, given its rhythm. -#}
{% macro twice_the_rhythm(rhythm_seconds) -%}
    ceiling(2 * {{ rhythm_seconds }})
{%- endmacro %}


{#- A quick learnt rhythm is that of the runs, and one slow build must not pass for silence. -#}
{% macro least_learnt_allowance_seconds() -%} 300 {%- endmacro %}
