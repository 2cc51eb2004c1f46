{#- A clock's hhmm as minutes since midnight. 2400 is 1440: the end of the day. -#}
{% macro clock_minutes(hhmm) -%}
    ({{ hhmm }} - 40 * floor({{ hhmm }} / 100))
{%- endmacro %}


{#- The clock time on whichever day brings it nearest to the expected minute, if there is one. -#}
{% macro on_nearest_day(clock, expected) -%}
    ({{ clock }} + 1440 * coalesce(floor(({{ expected }} - {{ clock }}) / 1440.0 + 0.5), 0))
{%- endmacro %}


{#- Minutes since the flight date's midnight as a timestamp. A delay of years gives none. -#}
{% macro local_time(minutes) -%}
    {{ add_minutes(
        as_timestamp('flight_date'),
        'cast(case when abs(' ~ minutes ~ ') < 1000000 then floor(' ~ minutes ~ ' + 0.5) end as integer)'
    ) }}
{%- endmacro %}
