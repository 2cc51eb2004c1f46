{#- One row per snapshot that stands, with its neighbours in time. Where the path names a period or
    a part of the table, each has snapshots of its own. -#}
{% macro standing_snapshots() -%}
    {%- set in_time = 'over (partition by area, table_part order by sort_date, arrival_order)' -%}
    (
        select
            load_id,
            as_of,
            row_number() {{ in_time }} as snapshot_number,
            lag(load_id) {{ in_time }} as previous_load_id,
            lead(load_id) {{ in_time }} as next_load_id,
            lead(as_of) {{ in_time }} as next_as_of
        from {{ ref('stg_lake__files') }}
        where stands = 1
    ) as snapshots
{%- endmacro %}


{#- The step behind a snapshot's history: the rows with which a version starts or ends, because the
    snapshot before, or after, lacks them. They depend on no other snapshot, so a new one costs the
    same however long the history is. -#}
{% macro version_ends(area, table_name) -%}
    {%- do configure_step(area, table_name) -%}
    {%- if execute -%}
    {%- set table = declared(area, table_name) -%}
    {%- if table.mode != 'snapshot' -%}
        {%- do exceptions.raise_compiler_error(
            'Only a snapshot has a history. Delete this model and fct_' ~ area ~ '_history.'
        ) -%}
    {%- endif -%}
    {%- set same_row -%}
        over (
            partition by {{ (table.per + table.compared) | unique | join(', ') }}, filemart_copy
            order by filemart_snapshot
        )
    {%- endset -%}
    with numbered as (
        select
            live_rows.*,
            snapshots.filemart_snapshot,
            row_number() over (
                partition by load_id, {{ row_identity(table) | join(', ') }} order by line_number desc
            ) as filemart_copy
        from {{ live_rows(table.raw) }}
        inner join (
            select load_id as filemart_load_id, snapshot_number as filemart_snapshot
            from {{ standing_snapshots() }}
        ) as snapshots on load_id = snapshots.filemart_load_id
        where load_id in (
            {%- for neighbour in ['load_id', 'previous_load_id', 'next_load_id'] %}
            {{ 'union all' if not loop.first }}
            select {{ neighbour }} from {{ standing_snapshots() }}
            where {{ in_changed_groups() }}
            {%- endfor %}
        )
    ),

    compared as (
        select
            {{ stored_columns(table) | join(', ') }},
            filemart_copy,
            case when lag(filemart_snapshot) {{ same_row }} = filemart_snapshot - 1 then 0 else 1 end
                as filemart_starts,
            case when lead(filemart_snapshot) {{ same_row }} = filemart_snapshot + 1 then 0 else 1 end
                as filemart_ends
        from numbered
        {#- Within a snapshot, a key's last line wins. With no key, equal rows all count. #}
        {{ 'where filemart_copy = 1' if table.key }}
    )

    select * from compared
    where filemart_starts + filemart_ends > 0 and {{ in_changed_groups() }}
    {%- endif -%}
{%- endmacro %}


{#- Each version of a row as its first snapshot has it, with valid_from and valid_to. -#}
{% macro versions(area, table_name, ends) -%}
    {%- do [source(area, table_name), ref('stg_lake__files')] -%}
    {%- if execute -%}
    (
        select * from (
            select
                ends.*,
                snapshots.as_of as valid_from,
                case
                    when ends.filemart_ends = 1 then snapshots.next_as_of
                    else lead(snapshots.next_as_of) over (
                        partition by
                            {%- for name in row_identity(declared(area, table_name)) %}
                            ends.{{ name }},
                            {%- endfor %}
                            ends.filemart_copy
                        order by snapshots.snapshot_number
                    )
                end as valid_to
            from {{ ends }} as ends
            inner join {{ standing_snapshots() }}
                on ends.load_id = snapshots.load_id
        ) as spans
        where filemart_starts = 1
    ) as versions
    {%- endif -%}
{%- endmacro %}


{#- The columns by which a row is known from one file to the next. -#}
{% macro row_identity(table) -%}
    {{- return((table.per + (table.key or table.compared)) | unique | list) -}}
{%- endmacro %}
