{#
    The step that applies a source's mode. It reads the mode, key and period from the sources file,
    and works out its own changed groups from them, so it has nothing to keep in step with.
#}
{% macro current_rows(area, table_name) -%}
    {%- do configure_step(area, table_name) -%}
    {%- if execute -%}
        {%- set table = declared(area, table_name) -%}
        {%- if table.is_whole -%}
            {{ newest_files(table) }}
        {%- elif table.mode == 'replace' -%}
            {{ newest_periods(table) }}
        {%- elif table.mode == 'merge' -%}
            {{ merged(table) }}
        {%- else -%}
            {{ appended(table) }}
        {%- endif -%}
    {%- endif -%}
{%- endmacro %}


{#- The items of a list in the current records, each with the period and key of its record. -#}
{% macro current_items(area, table_name, records) -%}
    {%- do configure_step(area, table_name) -%}
    {%- if execute -%}
        {%- set items, table = declared(area, table_name), declared(area, tables_of(area)[0]) -%}
        select
            {%- for name in (table.per + table.key) | unique %}
            records.{{ name }} as {{ name_beside(items, name) }},
            {%- endfor %}
            {%- for name in stored_columns(items) %}
            live_rows.{{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ live_rows(items.raw) }}
        inner join {{ records }} as records
            on live_rows.load_id = records.load_id and live_rows.line_number = records.line_number
        where {{ in_changed_groups('records.' ~ group_of(table)) }}
    {%- endif -%}
{%- endmacro %}


{#- dbt knows no sources file while it parses, so a step depends on all that any mode reads. -#}
{% macro configure_step(area, table_name) -%}
    {%- do config(materialized='by_group', meta={'declared_by': [area, table_name]}) -%}
    {%- do [source(area, table_name), ref('stg_lake__reads'), ref('stg_lake__commits')] -%}
    {%- do [ref('stg_loaders__files'), ref('stg_loaders__snapshots')] -%}
    {%- do ref('stg_loaders__snapshot_changes') -%}
{%- endmacro %}


{% macro stored_columns(table) -%}
    {{- return(table.columns + ['load_id', 'line_number', 'loaded_at']) -}}
{%- endmacro %}


{#- A record's column is named parent_<name> where the items have a column of that name too. -#}
{% macro name_beside(items, name) -%}
    {{- adapter.quote('parent_' ~ name[1:-1]) if name in items.columns else name -}}
{%- endmacro %}
