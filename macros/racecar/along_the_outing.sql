{#- A column's value at the step before. -#}
{% macro previous_step(column) -%}
    lag({{ column }}) over (partition by outing_id order by step_number)
{%- endmacro %}


{% macro next_step(column) -%}
    lead({{ column }}) over (partition by outing_id order by step_number)
{%- endmacro %}


{#- The sum of a value over an outing's steps, up to this one. -#}
{% macro outing_so_far(value) -%}
    sum({{ value }}) over (partition by outing_id order by step_number rows unbounded preceding)
{%- endmacro %}


{#- The logged speed or, if it has no known unit, the speed that the positions show. -#}
{% macro step_kmh(steps, receivers) -%}
    coalesce(
        {{ steps }}.speed * {{ receivers }}.kmh_per_unit,
        3.6 * {{ steps }}.step_m / nullif({{ steps }}.step_seconds, 0)
    )
{%- endmacro %}


{#- The join of a reading to its row of int_racecar__lap_minutes. -#}
{% macro is_in_lap(readings, laps) -%}
    {{ readings }}.outing_id = {{ laps }}.outing_id
    and floor({{ readings }}.elapsed_seconds / 60) = {{ laps }}.minute_number
    and {{ readings }}.elapsed_seconds >= {{ laps }}.start_seconds
    and {{ readings }}.elapsed_seconds < {{ laps }}.end_seconds
{%- endmacro %}


{#- The number of a step's stretch of the path. The first stretch is 25 m long, and each is 5% longer
    than the one before: 46 such increases make ten times the length, and 25 m is 5% of 500 m. -#}
{% macro stretch_at(travelled_m) -%}
    cast(floor(46 * log10(1 + {{ travelled_m }} / 500)) as integer)
{%- endmacro %}
