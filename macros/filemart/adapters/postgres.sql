{#
    What dbt-postgres needs to build this project. `filemart run` makes the schema filemart_sql.

    A project that hosts filemart cannot see these helpers, and its nodes get the adapter's own.
#}

{#- The adapter's own macro of this name. A host may use an adapter that builds on this one, as Redshift's does. -#}
{% macro adapters_own(name) -%}
    {%- for prefix in (target.type, 'postgres', 'default') if prefix ~ '__' ~ name in dbt -%}
        {{- return(dbt[prefix ~ '__' ~ name]) -}}
    {%- endfor -%}
{%- endmacro %}


{#- The planner has no statistics for a model's CTEs. Left to itself, it expects single rows and loops
    over millions, or compiles a query for longer than the query runs. -#}
{% macro postgres_settings() -%}
    set local enable_nestloop = off; set local jit = off; set local datestyle = iso;
{%- endmacro %}


{% macro postgres__create_view_as(relation, sql) %}
    {%- if as_postgres is undefined -%}
        {{ return(filemart.adapters_own('create_view_as')(relation, sql)) }}
    {%- endif -%}
    {{- dbt.default__create_view_as(relation, as_postgres(sql)) -}}
{% endmacro %}


{% macro postgres__create_table_as(temporary, relation, sql) %}
    {%- if as_postgres is undefined -%}
        {{ return(filemart.adapters_own('create_table_as')(temporary, relation, sql)) }}
    {%- endif -%}
    {{ postgres_settings() }}
    {{ dbt.postgres__create_table_as(temporary, relation, as_postgres(sql)) }}
    analyze {{ relation }};
{% endmacro %}


{% macro postgres__get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) %}
    {%- if as_postgres is undefined -%}
        {{ return(filemart.adapters_own('get_test_sql')(main_sql, fail_calc, warn_if, error_if, limit)) }}
    {%- endif -%}
    {{ postgres_settings() }}
    {{ dbt.default__get_test_sql(as_postgres(main_sql), fail_calc, warn_if, error_if, limit) }}
{% endmacro %}


{% macro postgres__get_unit_test_sql(main_sql, expected_fixture_sql, expected_column_names) %}
    {%- if as_postgres is undefined -%}
        {{ return(filemart.adapters_own('get_unit_test_sql')(main_sql, expected_fixture_sql, expected_column_names)) }}
    {%- endif -%}
    {{ postgres_settings() }}
    {{ dbt.default__get_unit_test_sql(as_postgres(main_sql), expected_fixture_sql, expected_column_names) }}
{% endmacro %}


{# dbt runs this to learn the columns of a query, such as a snapshot's. #}
{% macro postgres__get_empty_subquery_sql(select_sql, select_sql_header=none) %}
    {%- if as_postgres is undefined -%}
        {{ return(filemart.adapters_own('get_empty_subquery_sql')(select_sql, select_sql_header)) }}
    {%- endif -%}
    {{- dbt.default__get_empty_subquery_sql(as_postgres(select_sql), select_sql_header) -}}
{% endmacro %}


{% macro postgres_type(type) %}
    {%- set type = engine_type(type) -%}
    {{- return(type ~ ' collate filemart_sql.exact' if type == 'text' or 'char' in type else type) -}}
{% endmacro %}


{% macro postgres__cast(field, type) %}
    {%- if as_postgres is undefined %}{{ return(filemart.adapters_own('cast')(field, type)) }}{% endif -%}
    {%- set name, collate, collation = postgres_type(type).partition(' collate') -%}
    cast({{ field }} as {{ name }}){{ collate }}{{ collation }}
{%- endmacro %}


{% macro postgres__safe_cast(field, type) %}
    {%- if as_postgres is undefined %}{{ return(filemart.adapters_own('safe_cast')(field, type)) }}{% endif -%}
    {{- postgres__cast(field, type) -}}
{% endmacro %}


{# A contract names its types as DuckDB does. #}
{% macro postgres__get_table_columns_and_constraints() %}
    {%- if as_postgres is undefined %}{{ return(filemart.adapters_own('get_table_columns_and_constraints')()) }}{% endif -%}
    {%- set typed = {} -%}
    {%- for name, column in model['columns'].items() -%}
        {%- do typed.update({name: dict(column, data_type=postgres_type(column['data_type']))}) -%}
    {%- endfor -%}
    ({{ (
        adapter.render_raw_columns_constraints(raw_columns=typed)
        + adapter.render_raw_model_constraints(raw_constraints=model['constraints'])
    ) | join(', ') }})
{% endmacro %}


{% macro postgres__create_csv_table(model, agate_table) %}
    {%- if as_postgres is undefined %}{{ return(filemart.adapters_own('create_csv_table')(model, agate_table)) }}{% endif -%}
    {%- set types = {} -%}
    {%- for name, type in seed_types(model, agate_table).items() -%}
        {%- do types.update({name: postgres_type(type)}) -%}
    {%- endfor -%}
    {%- set config = {'column_types': types, 'quote_columns': model['config'].get('quote_columns')} -%}
    {{- return(dbt.default__create_csv_table({'config': config}, agate_table)) -}}
{% endmacro %}


{# The adapter would stamp snapshots with the server's local time. #}
{% macro postgres__snapshot_get_time() -%}
    {%- if as_postgres is undefined %}{{ return(filemart.adapters_own('snapshot_get_time')()) }}{% endif -%}
    (now() at time zone 'utc')
{%- endmacro %}
