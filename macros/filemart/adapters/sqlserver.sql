{#
    dbt-sqlserver reads and writes text in the database's code page and collation: by default that
    turns non-Latin letters into '?' and makes 'a' equal 'A'. These overrides make every column
    and literal Unicode and case-sensitive, so that models need not know.

    A project that hosts filemart cannot see these helpers, and its nodes get the adapter's own.
#}

{% macro exact_collation() %}
    {{- return('collate Latin1_General_100_BIN2') -}}
{% endmacro %}


{# 'a' becomes N'a' collate ...; quotes inside comments and quoted names are left alone. #}
{% macro exact_literals(sql) %}
    {%- set skipped = '--[^\\n]*|/\\*.*?\\*/|"[^"]*"|\\[[^\\]]*\\]' -%}
    {%- set literal = "(?:\\bN)?'(?:[^']|'')*'" -%}
    {%- for piece in modules.re.split('(?s)(' ~ skipped ~ '|' ~ literal ~ ')', sql) -%}
        {%- if loop.index is even and piece.startswith(("'", "N'")) -%}
            N{{ piece.removeprefix('N') }} {{ exact_collation() }}
        {%- else -%}
            {{ piece }}
        {%- endif -%}
    {%- endfor -%}
{% endmacro %}


{# If the adapter's SQL were reworded, text would otherwise be lost in silence. #}
{% macro amended(adapters_sql, old, new) %}
    {%- if old not in adapters_sql -%}
        {%- do exceptions.raise_compiler_error(
            'This version of dbt-sqlserver no longer writes ' ~ old
            ~ ', which macros/filemart/adapters/sqlserver.sql amends. Install dbt-sqlserver~=1.12.0.'
        ) -%}
    {%- endif -%}
    {{- return(adapters_sql | replace(old, new)) -}}
{% endmacro %}


{# The adapter runs a model's SQL from inside a string, which must be Unicode too. #}
{% macro unicode_exec(sql) %}
    {{- return(amended(sql, "EXEC('", "EXEC(N'")) -}}
{% endmacro %}


{# Tables, incremental models and snapshots are all filled from a view made here. #}
{% macro sqlserver__create_view_as(relation, sql) %}
    {%- if exact_collation is undefined -%}
        {{ return(dbt.sqlserver__create_view_as(relation, sql)) }}
    {%- endif -%}
    {{- unicode_exec(dbt.sqlserver__create_view_as(relation, exact_literals(sql))) -}}
{% endmacro %}


{% macro sqlserver__get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) %}
    {%- if exact_collation is undefined -%}
        {{ return(dbt.sqlserver__get_test_sql(main_sql, fail_calc, warn_if, error_if, limit)) }}
    {%- endif -%}
    {{- unicode_exec(dbt.sqlserver__get_test_sql(
        exact_literals(main_sql), fail_calc, warn_if, error_if, limit
    )) -}}
{% endmacro %}


{% macro sqlserver__get_unit_test_sql(main_sql, expected_fixture_sql, expected_column_names) %}
    {%- if exact_collation is undefined -%}
        {{ return(dbt.sqlserver__get_unit_test_sql(main_sql, expected_fixture_sql, expected_column_names)) }}
    {%- endif -%}
    {{- unicode_exec(dbt.sqlserver__get_unit_test_sql(
        exact_literals(main_sql), exact_literals(expected_fixture_sql), expected_column_names
    )) -}}
{% endmacro %}


{% macro sqlserver__cast(field, type) %}
    {%- if exact_collation is undefined %}{{ return(dbt.default__cast(field, type)) }}{% endif -%}
    {%- set type = engine_type(type) -%}
    cast({{ field }} as {{ type }}){{ ' ' ~ exact_collation() if type.startswith('nvarchar') }}
{%- endmacro %}


{# A unit test's rows. Without the collation, a column of nulls could not be joined to others. #}
{% macro sqlserver__safe_cast(field, type) %}
    {%- if exact_collation is undefined %}{{ return(dbt.sqlserver__safe_cast(field, type)) }}{% endif -%}
    try_{{ sqlserver__cast(field, type) | trim }}
{%- endmacro %}


{% macro with_collation(type) %}
    {{- return(type ~ ' ' ~ exact_collation() if 'char' in type | lower else type) -}}
{% endmacro %}


{# A contract's columns. Keys are checked by tests here, and declared on the tables that BI reads. #}
{% macro sqlserver__build_columns_constraints(relation, only_not_null=false) %}
    {%- if exact_collation is undefined -%}
        {{ return(dbt.sqlserver__build_columns_constraints(relation, only_not_null)) }}
    {%- endif -%}
    (
        {%- for column in model['columns'].values() %}
            {{ adapter.quote(column['name']) }} {{ with_collation(engine_type(column['data_type'])) }}
            {{- ' not null' if column['constraints'] | selectattr('type', 'eq', 'not_null') | list }}
            {{- ',' if not loop.last }}
        {%- endfor %}
    )
{% endmacro %}


{% macro sqlserver__create_csv_table(model, agate_table) %}
    {%- if exact_collation is undefined -%}
        {{ return(dbt.default__create_csv_table(model, agate_table)) }}
    {%- endif -%}
    {%- set types = {} -%}
    {%- for name, type in seed_types(model, agate_table).items() -%}
        {%- do types.update({name: with_collation(engine_type(type))}) -%}
    {%- endfor -%}
    {{- return(dbt.default__create_csv_table({'config': {'column_types': types}}, agate_table)) -}}
{% endmacro %}


{# Columns that dbt adds to an incremental model or a snapshot. #}
{% macro collated(columns) %}
    {%- set typed = [] -%}
    {%- for column in columns or [] -%}
        {%- do typed.append({'name': column.name, 'data_type': with_collation(column.data_type)}) -%}
    {%- endfor -%}
    {{- return(typed) -}}
{% endmacro %}


{% macro sqlserver__alter_relation_add_remove_columns(relation, add_columns, remove_columns) %}
    {%- set added = add_columns if collated is undefined else collated(add_columns) -%}
    {{- dbt.sqlserver__alter_relation_add_remove_columns(relation, added, remove_columns) -}}
{% endmacro %}


{% macro sqlserver__create_columns(relation, columns) %}
    {{- dbt.sqlserver__create_columns(relation, columns if collated is undefined else collated(columns)) -}}
{% endmacro %}


{# A widened column keeps its collation. The adapter calls this by name, even for a host's models. #}
{% macro sqlserver__alter_column_type(relation, column_name, new_column_type, prefer_single=none) %}
    {%- set exact = run_query(
        "select collation_name from sys.columns where lower(collation_name) like '%bin2'"
        ~ " and object_id = object_id(N'" ~ escape_single_quotes(relation | string) ~ "')"
        ~ " and name = N'" ~ escape_single_quotes(column_name) ~ "'"
    ) -%}
    {%- set collation = ' collate ' ~ exact[0][0] if exact and 'char' in new_column_type | lower else '' -%}
    {{- dbt.sqlserver__alter_column_type(relation, column_name, new_column_type ~ collation, prefer_single) -}}
{% endmacro %}


{# The adapter hashes through varchar, under which all non-Latin keys of one length collide. #}
{% macro sqlserver__snapshot_hash_arguments(args) %}
    {%- if exact_collation is undefined -%}
        {{ return(dbt.sqlserver__snapshot_hash_arguments(args)) }}
    {%- endif -%}
    {{- amended(dbt.sqlserver__snapshot_hash_arguments(args), 'varchar(8000)', 'nvarchar(max)') -}}
{% endmacro %}


{# The adapter would stamp snapshots with the server's local time. #}
{% macro sqlserver__snapshot_get_time() -%}
    {%- if exact_collation is undefined %}{{ return(dbt.default__snapshot_get_time()) }}{% endif -%}
    cast(sysutcdatetime() as datetime2(6))
{%- endmacro %}
