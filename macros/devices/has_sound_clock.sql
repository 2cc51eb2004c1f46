{#- A clock that was never set counts from 1970. Earlier years may be true, as in weather records. -#}
{% macro has_sound_clock(reading_at, loaded_at) -%}
    ({{ is_possible_time(reading_at, loaded_at) }} and year({{ reading_at }}) <> 1970)
{%- endmacro %}
