{#- Each file's line of the flight. An earlier file counts while it alone has some column. -#}
{% macro trace_fct_flights() -%}
    with lines as (
        select counted.*, coalesce(pairs.twin_line, 0) as twin_line
        from {{ ref('int_flights__counted') }} as counted
        left join {{ ref('int_flights__twin_pairs') }} as pairs using (load_id, line_number)
        where {{ in_changed_groups('counted.flight_date') }}
    ),

    flights as (
        select traced.traced_row, lines.flight_date, lines.flight_key, lines.twin_line
        from traced
        inner join lines using (load_id, line_number)
    ),

    merged as (
        select
            *,
            load_id = max(load_id) over flight as is_latest,
            nullif(concat_ws(', '
                {%- for column in reported_columns() %},
                    case
                        when load_id = max(load_id) filter (has_{{ column }} = 1) over flight
                            then '{{ column }}'
                    end
                {%- endfor %}
            ), '') as given
        from flights
        inner join lines using (flight_date, flight_key, twin_line)
        window flight as (partition by traced_row)
    )

    select
        traced_row,
        load_id,
        line_number,
        case when is_latest or given is not null then 'counts' else 'replaced' end as role,
        hash({{ reported_columns() | join(', ') }}) as content,
        case when not is_latest then 'gives ' || given end as note
    from merged
{%- endmacro %}


{% macro trace_fct_flight_overlaps() -%}
    select traced_row, load_id, 'replaced' as role, 'set aside' as note from traced
    union all
    select traced_row, counted_load_id, 'counts', null from traced
{%- endmacro %}
