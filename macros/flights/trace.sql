{#- Each file's line of the flight. An earlier file counts while it alone has some column. -#}
{% macro trace_fct_flights() -%}
    {%- set given -%}
        nullif(concat_ws(', '
            {%- for column in reported_columns() %},
                case when lines.load_id = latest.{{ column }}_load_id then '{{ column }}' end
            {%- endfor %}
        ), '')
    {%- endset -%}
    {{ with_latest_files() }}

    select
        {{ line_of('lines', counts='lines.load_id = latest.load_id or ' ~ given ~ ' is not null') }},
        hash(lines.{{ reported_columns() | join(', lines.') }}) as content,
        case when lines.load_id < latest.load_id then 'gives ' || {{ given }} end as note
    from traced
    inner join counted as own using (load_id, line_number)
    inner join (counted as lines inner join latest using (flight_date, flight_key, twin_line))
        on (own.flight_date, own.flight_key, own.twin_line) = (lines.flight_date, lines.flight_key, lines.twin_line)
{%- endmacro %}


{% macro trace_fct_flight_overlaps() -%}
    select traced_row, load_id, 'replaced' as role, 'set aside' as note from traced
    union all
    select traced_row, counted_load_id, 'counts', null from traced
{%- endmacro %}
