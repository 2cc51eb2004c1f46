{#- The lines of a drafted source that hold a traced row's record, whatever the analyst's SQL has
    made of it. In `append`, an equal line that counts is a row of its own, and is left out. -#}
{% macro trace_source(area, mart, unpivoted) -%}
    {%- set table = declared(area, tables_of(area)[0]) -%}
    {%- if table.mode in ('snapshot', 'replace') -%}
        select
            alike.* exclude (own_load_id),
            case when files.filemart_order > own.filemart_order then 'later' else 'replaced' end as role,
            {{ "concat('as of ', dates.as_of)" if table.mode == 'snapshot' else 'null' }} as note
        from ({{ lines_alike(table, 'desc', unpivoted) }}) as alike
        inner join ({{ file_order(table) }}) as files on alike.load_id = files.filemart_load_id
        inner join ({{ file_order(table) }}) as own on alike.own_load_id = own.filemart_load_id
        inner join {{ ref('stg_lake__files') }} as dates on alike.load_id = dates.load_id
    {%- elif table.mode == 'merge' -%}
        {{ with_ranked_versions(table, has_key_of(table, 'semi join traced using (load_id, line_number)')) }}

        select
            {{ line_of('live_rows', counts='live_rows.filemart_rank = 1') }},
            {{ content_of_line(table) }} as content
            {%- if table.deleted_when %},
            case when live_rows.filemart_is_deletion = 1 then 'deletes the key' end as note
            {%- endif %}
        from traced
        inner join ranked as own on {{ is_traced('own', unpivoted) }}
        inner join ranked as live_rows
            on (own.{{ table.key | join(', own.') }}) = (live_rows.{{ table.key | join(', live_rows.') }})
    {%- else -%}
        select alike.* exclude (own_load_id), 'replaced' as role
        from ({{ lines_alike(table, 'asc', unpivoted) }}) as alike
        inner join traced using (traced_row)
        anti join {{ published(mart) }} as counted
            on alike.load_id = counted.load_id and alike.line_number = counted.line_number
                and alike.load_id <> alike.own_load_id
                {%- for name in quoted([unpivoted] if unpivoted else []) %}
                and counted.{{ name }} = traced.{{ name }}
                {%- endfor %}
    {%- endif -%}
{%- endmacro %}


{#- The rows that have deleted a key of a source in `merge`, and that nothing has undone. -#}
{% macro trace_deletions(area) -%}
    {%- set table = declared(area, tables_of(area)[0]) -%}
    {{ with_ranked_versions(table, has_key_of(table, 'where (' ~ table.deleted_when ~ '\n)')) }}

    select {{ stored_columns(table) | join(', ') }}
    from ranked
    where filemart_rank = 1 and filemart_is_deletion = 1
{%- endmacro %}


{#- A filter for the keys of some rows, so that a trace need not rank the whole source. -#}
{% macro has_key_of(table, some_rows) -%}
    ({{ table.key | join(', ') }}) in (
        select ({{ table.key | join(', ') }}) from {{ live_rows(table.raw) }} {{ some_rows }}
    )
{%- endmacro %}


{#- A line that is unpivoted has several rows, which the column `unpivoted` tells apart. -#}
{% macro is_traced(rows, unpivoted) -%}
    traced.load_id = {{ rows }}.load_id and traced.line_number = {{ rows }}.line_number
    {%- for name in quoted([unpivoted] if unpivoted else []) %}
        and cast(traced.{{ name }} as varchar) = cast({{ rows }}.{{ name }} as varchar)
    {%- endfor %}
{%- endmacro %}


{#- A hash of a row of live_rows, with the items of its lists. -#}
{% macro content_of_line(table) -%}
    hash(
        live_rows.{{ table.compared | join(', live_rows.') }}
        {%- for name in tables_of(table.area)[1:] %}
            {%- set items = declared(table.area, name) -%}
            , (
                select sum(hash(items.{{ items.compared | join(', items.') }}))
                from {{ items.raw }} as items
                where items.read_id = live_rows.read_id and items.line_number = live_rows.line_number
            )
        {%- endfor %}
    )
{%- endmacro %}


{#- The lines with a traced line's key or, if there is no key, with its values. Equal lines are paired
    by their order: the second in one file goes with the second in another. -#}
{% macro lines_alike(table, direction, unpivoted) -%}
    with own as (
        select traced.traced_row, live_rows.*
        from traced
        inner join {{ live_rows(table.raw) }} on {{ is_traced('live_rows', unpivoted) }}
    ),

    alike as (
        select
            own.traced_row,
            live_rows.load_id,
            live_rows.line_number,
            own.load_id as own_load_id,
            (live_rows.load_id, live_rows.line_number) = (own.load_id, own.line_number) as is_own,
            {{ content_of_line(table) }} as content,
            row_number() over (
                partition by own.traced_row, live_rows.load_id
                order by live_rows.line_number {{ direction }}
            ) as place
        from own
        inner join {{ live_rows(table.raw) }} on true
            {%- for name in row_identity(table) %}
                and (
                    own.{{ name }} is not distinct from live_rows.{{ name }}
                    {{ 'or live_rows.' ~ name ~ ' is null' if table.mode == 'append' and name in table.optional }}
                )
            {%- endfor %}
    )

    select * exclude (is_own, place) from alike
    {{ 'qualify place = max(place) filter (is_own) over (partition by traced_row)' if not table.key }}
{%- endmacro %}
