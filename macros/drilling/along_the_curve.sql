{#- A column's value at a curve's reading before this one, or so many before. -#}
{% macro previous_reading(column, back=1) -%}
    lag({{ column }}, {{ back }}) over (partition by log_key, series_in_log order by measured_at)
{%- endmacro %}


{% macro next_reading(column) -%}
    lead({{ column }}) over (partition by log_key, series_in_log order by measured_at)
{%- endmacro %}


{#- The sum of a value over a curve's readings, up to this one. -#}
{% macro curve_so_far(value) -%}
    sum({{ value }}) over (
        partition by log_key, series_in_log order by measured_at rows unbounded preceding
    )
{%- endmacro %}


{#- The greatest value among a wellbore's spans before this one. In each hour the deepest curve goes
    first, so that the others can add nothing to it. -#}
{% macro max_of_earlier_spans(value) -%}
    max({{ value }}) over (
        partition by wellbore_key
        order by span_hour, curve_deepest_m desc, meaning, log_key, series_in_log, first_at
        rows between unbounded preceding and 1 preceding
    )
{%- endmacro %}
