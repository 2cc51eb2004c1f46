{#- Under plain dbt on DuckDB, fills the schema `raw` from the lake's files, as `filemart run` does. -#}
{% macro show_lake() %}
    {%- if env_var('FILEMART_STORAGE', '') | trim -%}
        {%- if 'filemart.build.blob_plugin' not in target.plugins | string -%}
            {%- do exceptions.raise_compiler_error(
                'To read a lake on Blob Storage, plain dbt needs filemart installed beside it, and '
                ~ 'this in its target: plugins: [{module: filemart.build.blob_plugin}]'
            ) -%}
        {%- endif -%}
        {{ return('') }}
    {%- endif -%}
    {%- do run_query('create schema if not exists raw') -%}
    {%- set lake = read_ledger() -%}
    {%- do check_parts(lake.parts) -%}
    {%- set statements = [] -%}
    {%- for table in graph.sources.values() if is_in_the_lake(table) -%}
        {%- set name = 'raw.' ~ adapter.quote(table.identifier) -%}
        {%- if table.identifier == 'lake_ledger' -%}
            {%- do statements.append('create or replace table ' ~ name ~ ' as ' ~ ledger_entries(table, lake.files)) -%}
        {%- else -%}
            {%- set keys = lake.parts | selectattr('table', 'eq', table.identifier) | map(attribute='key') | list -%}
            {%- do statements.append('create or replace view ' ~ name ~ ' as ' ~ stored_rows(table, keys)) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- do run_query(statements | join(';\n')) -%}
    {%- do check_not_backwards(lake.position) -%}
{% endmacro %}


{#- A purge that has not finished may have left quotations of its files in the ledger. -#}
{% macro ledger_entries(table, files) -%}
    {%- set types = {} -%}
    {%- for name, column in table.columns.items() -%}
        {%- do types.update({name: column.data_type}) -%}
    {%- endfor -%}
    select * replace (
        {%- for name in ['reason', 'facts', 'column_names', 'declared_columns', 'settings'] %}
            case when not bool_or(status = 'purged') over (partition by load_id) then {{ name }} end
                as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
    from ({{ select_from_files(types, files, is_cast=true) }})
{%- endmacro %}


{#- A drafted source's files are read again when a type changes, so only dead rows have an old one. -#}
{% macro stored_rows(table, keys) -%}
    {%- set types = {'read_id': 'varchar', 'line_number': 'bigint'} -%}
    {%- for name, column in table.columns.items() -%}
        {%- do types.update({name: column.data_type or 'varchar'}) -%}
    {%- endfor -%}
    {%- set is_drafted = area_tables() | selectattr('source_name', 'eq', table.source_name)
        | selectattr('loader', 'eq', 'loaders.tables') | list -%}
    {%- set settings = meta_of(table) -%}
    {%- if is_drafted and 'list' not in settings and settings.get('mode', 'append') == 'append'
        and (settings.get('overlap') == 'skip' or tables_of(table.source_name)[1:]) -%}
        {%- do types.update({'filemart_hash': 'bigint'}) -%}
    {%- endif -%}
    {{ select_from_files(types, keys, is_drafted) }}
{%- endmacro %}


{#- A table exists, typed and empty, before it has files; so does a column that was declared later. -#}
{% macro select_from_files(types, keys, is_cast) -%}
    select
        {%- for name, type in types.items() %}
            {%- set column = adapter.quote(name) %}
            {{ 'try_cast(' ~ column ~ ' as ' ~ type ~ ') as ' if is_cast }}{{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
    from (
        select
            {%- for name, type in types.items() %}
                cast(null as {{ type }}) as {{ adapter.quote(name) }}{{ ',' if not loop.last }}
            {%- endfor %}
        where false
        {%- if keys %}
            union all by name
            from read_parquet({{ in_home(keys) }}, union_by_name = true, hive_partitioning = false)
        {%- endif %}
    )
{%- endmacro %}


{#- A list of paths, as SQL. DuckDB would take some characters of the home's name for a pattern. -#}
{% macro in_home(keys) -%}
    {%- set home = (env_var('FILEMART_HOME', '') or '.') | replace("'", "''")
        | replace('[', '[[]') | replace('*', '[*]') | replace('?', '[?]') -%}
    [{% for key in keys %}'{{ home }}/{{ key }}'{{ ', ' if not loop.last }}{% endfor %}]
{%- endmacro %}
