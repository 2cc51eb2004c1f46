-- A flight in several files counts once. Each column comes from the latest file that has it.
{{ by_group('flight_date', changes_in='stg_flights__changes') }}

{{ with_latest_files() }}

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
