{#- The groups in which a source's step is updated, for the by_group materialization. -#}
{% macro declared_grouping(area, table_name) -%}
    {%- set records = tables_of(area)[0] -%}
    {%- set table = declared(area, records) -%}
    {%- set group = group_of(table) -%}
    {%- set column = group if table_name == records else name_beside(declared(area, table_name), group) -%}
    {%- set changes -%}
        {%- if table.is_whole -%}
            {{ ref('stg_loaders__snapshot_changes') }}
        {%- elif table.mode == 'append' -%}
            ({{ appended_changes(table) }}) as changes
        {%- else -%}
            (
                select raw_rows.{{ group }} as {{ column }}, changed.changed_at_position
                from {{ table.raw }} as raw_rows
                inner join ({{ ordered_file_changes(table) }}) as changed
                    on raw_rows.read_id = changed.read_id
            ) as changes
        {%- endif -%}
    {%- endset -%}
    {{- return({'column': column, 'changes': changes}) -}}
{%- endmacro %}


{#- Rows compete only within a file, a period or a key. Of several columns that name one, a date is
    the likeliest to set a new file's rows apart. -#}
{% macro group_of(table) -%}
    {%- set names = table.key if table.mode == 'merge' else table.per -%}
    {%- if table.is_whole or table.mode == 'append' -%}
        load_id
    {%- else -%}
        {{ (names | select('in', table.dates) | list or names)[0] }}
    {%- endif -%}
{%- endmacro %}


{#- When each read of a file last changed, or took another place among the files. -#}
{% macro ordered_file_changes(table) -%}
    select read_id, changed_at_position from {{ ref('stg_lake__reads') }}
    where area = '{{ table.area }}'
    union all
    select read_id, moved_at_position from {{ ref('stg_loaders__files') }}
    where area = '{{ table.area }}'
{%- endmacro %}
