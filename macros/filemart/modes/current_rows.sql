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
        {#- dbt 2 also comes here while it parses, when it knows no tables yet. -#}
        {%- set items, table = declared(area, table_name), declared(area, (tables_of(area) or [table_name])[0]) -%}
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
        where {{ in_changed_groups('records.' ~ update_in_place().get('record_column')) }}
    {%- endif -%}
{%- endmacro %}


{#- dbt knows no sources file while it parses, so a step depends on all that any mode reads. -#}
{% macro configure_step(area, table_name) -%}
    {%- do config(materialized='by_group', meta={'declared_by': [area, table_name]}) -%}
    {%- do [source(area, table_name), ref('stg_lake__reads'), ref('stg_lake__files')] -%}
{%- endmacro %}


{% macro stored_columns(table) -%}
    {{- return(table.columns + ['load_id', 'line_number', 'loaded_at']) -}}
{%- endmacro %}


{#- A record's column is named parent_<name> where the items have a column of that name too. -#}
{% macro name_beside(items, name) -%}
    {{- adapter.quote('parent_' ~ name[1:-1]) if name in items.columns else name -}}
{%- endmacro %}


{#- What the sources file says of a raw table, with its columns' names quoted.

    key, per    the columns of those settings
    compared    the columns that make two rows equal, of which a file may lack the `optional` ones
    is_whole    whether each file is the whole table, or the whole of the period that its path names
-#}
{% macro declared(area, table_name) -%}
    {%- set table = graph.sources['source.' ~ model.package_name ~ '.' ~ area ~ '.' ~ table_name] -%}
    {%- set settings = meta_of(table) -%}
    {%- set names = table.columns | reject('in', ['read_id', 'line_number']) | list -%}
    {%- set compared, optional, in_path = [], [], [] -%}
    {%- for name in names -%}
        {%- set meta = meta_of(table.columns[name]) -%}
        {%- if meta.get('history', true) and meta.get('from') != 'file_date' -%}
            {%- do compared.append(name) -%}
            {%- do optional.append(name) if meta.get('optional') -%}
        {%- endif -%}
        {%- do in_path.append(name) if meta.get('from') in ('path', 'file_date') -%}
    {%- endfor -%}
    {%- set mode, per = settings.get('mode', 'append'), as_list(settings.get('per')) -%}
    {{- return({
        'area': area,
        'raw': source(area, table_name),
        'mode': mode,
        'columns': quoted(names),
        'compared': quoted(compared),
        'optional': quoted(optional),
        'key': quoted(as_list(settings.get('key'))),
        'per': quoted(per),
        'latest_by': settings.get('latest_by'),
        'deleted_when': settings.get('deleted_when'),
        'overlap': settings.get('overlap'),
        'is_whole': mode == 'snapshot' or (mode == 'replace' and not per | reject('in', in_path) | list),
    }) -}}
{%- endmacro %}


{#- The names of a source's tables: that of its records, then those of the lists within them. -#}
{% macro tables_of(area) -%}
    {%- set records, lists = [], [] -%}
    {%- for table in area_tables() if table.source_name == area -%}
        {%- do (lists if 'list' in meta_of(table) else records).append(table.name) -%}
    {%- endfor -%}
    {{- return(records + lists) -}}
{%- endmacro %}
