-- A flight in several files counts once. Each column comes from the latest file that has it.
{{ by_group('flight_date', changes_in='stg_flights__changes') }}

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

select
    latest.load_id,
    max(case when counted.load_id = latest.load_id then counted.line_number end) as line_number,
    {%- for column in reported_columns() %}
        max(case when counted.load_id = latest.{{ column }}_load_id then counted.{{ column }} end)
            as {{ column }},
        max(counted.has_{{ column }}) as has_{{ column }},
    {%- endfor %}
    latest.flight_date
from counted
inner join latest
    on counted.flight_date = latest.flight_date
        and counted.flight_key = latest.flight_key
        and counted.twin_line = latest.twin_line
group by latest.flight_date, latest.flight_key, latest.twin_line, latest.load_id
