{#- `counted`: each file's row of a flight. `latest`: for each flight, the latest file, and the latest
    that has each column. int_flights__merged and the trace of fct_flights both read this. -#}
{% macro with_latest_files() -%}
    with counted as (
        select
            flights.*,
            coalesce(pairs.twin_line, 0) as twin_line
        from {{ ref('int_flights__counted') }} as flights
        left join {{ ref('int_flights__twin_pairs') }} as pairs
            on flights.load_id = pairs.load_id and flights.line_number = pairs.line_number
        where {{ in_changed_groups('flights.flight_date') }}
    ),

    latest as (
        select
            flight_date,
            flight_key,
            twin_line,
            {%- for column in reported_columns() %}
                max(case when has_{{ column }} = 1 then load_id end) as {{ column }}_load_id,
            {%- endfor %}
            max(load_id) as load_id
        from counted
        group by flight_date, flight_key, twin_line
    )
{%- endmacro %}
