{#- What a file can report of a flight. A column counts as reported if the file has it, or has one
    of those listed beside it, from which it is worked out. -#}
{% macro reported_columns() -%}
    {{ return({
        'reporting_carrier': [], 'iata_carrier': [], 'reporting_flight_number': [],
        'marketing_carrier': [], 'marketing_flight_number': [], 'tail_number': [],
        'origin_airport_id': [], 'origin': [], 'origin_city_name': [], 'origin_state_abr': [],
        'dest_airport_id': [], 'dest': [], 'dest_city_name': [], 'dest_state_abr': [],
        'crs_dep_time': [], 'dep_time': [], 'dep_delay': [], 'dep_delay_new': ['dep_delay'],
        'crs_arr_time': [], 'arr_time': [], 'arr_delay': [], 'arr_delay_new': ['arr_delay'],
        'arr_del15': ['arr_delay', 'arr_delay_new'],
        'cancelled': [], 'cancellation_code': [], 'diverted': [],
        'crs_elapsed_time': [], 'actual_elapsed_time': [], 'air_time': [], 'distance': [],
        'carrier_delay': [], 'weather_delay': [], 'nas_delay': [], 'security_delay': [],
        'late_aircraft_delay': [],
    }) }}
{%- endmacro %}


{#- The pattern once for each reported column, with the column's name in place of each @. -#}
{% macro for_reported_columns(pattern, but=[]) -%}
    {%- for column in reported_columns() if column not in but -%}
        {{ pattern | replace('@', column) }}{{ ',\n        ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{#- has_<column>, 1 or 0, from the ledger's list of a file's columns. -#}
{% macro has_reported_columns(column_names) -%}
    {%- for column, others in reported_columns().items() -%}
        case when {% for each in [column] + others -%}
            {{ column_names }} like '%,{{ each }},%'{{ ' or ' if not loop.last }}
        {%- endfor %} then 1 else 0 end as has_{{ column }}{{ ',\n    ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}
