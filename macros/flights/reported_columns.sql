{#- What a file can report of a flight, less the columns in `but`. Models pass these on by this
    list, so that a new one reaches fct_flights with no edit on the way. -#}
{% macro reported_columns(but=[]) -%}
    {%- set left_out = ['read_id', 'line_number', 'flight_date'] + but -%}
    {{ return(on_time_columns() | reject('in', left_out) | list) }}
{%- endmacro %}


{#- The flag has_<column> of each, for a select. It is 1 if the flight's file has that column. -#}
{% macro reported_flags() -%}
    has_{{ reported_columns() | join(', has_') }}
{%- endmacro %}


{#- As text, those that a list of the ledger lacks. Such a list has each name between commas. -#}
{% macro columns_not_in(names) -%}
    concat_ws(', '
        {%- for column in reported_columns() %},
            case when {{ names }} not like '%,{{ column }},%' then '{{ column }}' end
        {%- endfor %}
    )
{%- endmacro %}


{#- The columns of the sources file. A unit test sees no sources, so it overrides this. -#}
{% macro on_time_columns() -%}
    {%- set source_id = 'source.' ~ model.package_name ~ '.flights.on_time' -%}
    {{ return(graph.sources[source_id].columns | list if execute else []) }}
{%- endmacro %}
