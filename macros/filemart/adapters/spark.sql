{# What dbt-spark needs to build this project on plain Parquet. #}

{# Spark's concat() is null if any part is; DuckDB's and SQL Server's skip that part. #}
{% macro concat_skipping_nulls(sql) %}
    {%- set skipped = "--[^\\n]*|/\\*.*?\\*/|'(?:[^'\\\\]|\\\\.)*'" -%}
    {%- for piece in modules.re.split('(?s)(' ~ skipped ~ ')', sql) -%}
        {{ piece if loop.index is even else modules.re.sub('(?i)\\bconcat\\s*\\(', "concat_ws('', ", piece) }}
    {%- endfor -%}
{% endmacro %}


{% macro spark__create_view_as(relation, sql) %}
    {{- dbt.spark__create_view_as(relation, concat_skipping_nulls(sql)) -}}
{% endmacro %}


{% macro spark__create_table_as(temporary, relation, compiled_code, language='sql') %}
    {%- set code = concat_skipping_nulls(compiled_code) if language == 'sql' else compiled_code -%}
    {{- dbt.spark__create_table_as(temporary, relation, code, language) -}}
{% endmacro %}


{% macro spark__get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) %}
    {{- dbt.default__get_test_sql(
        concat_skipping_nulls(main_sql), fail_calc, warn_if, error_if, limit
    ) -}}
{% endmacro %}


{% macro spark__get_unit_test_sql(main_sql, expected_fixture_sql, expected_column_names) %}
    {{- dbt.default__get_unit_test_sql(
        concat_skipping_nulls(main_sql), expected_fixture_sql, expected_column_names
    ) -}}
{% endmacro %}


{% macro spark__cast(field, type) -%}
    cast({{ field }} as {{ engine_type(type) }})
{%- endmacro %}


{# Spark reads a backslash in a literal as an escape, which the adapter forgets. #}
{% macro spark__escape_single_quotes(expression) -%}
    {{ expression | replace('\\', '\\\\') | replace("'", "\\'") }}
{%- endmacro %}


{# Only Delta has constraints, and the adapter takes a table for Delta unless told otherwise. #}
{% macro spark__persist_constraints(relation, model) %}
{% endmacro %}


{% macro spark__create_csv_table(model, agate_table) %}
    {%- set types = {} -%}
    {%- for name, type in seed_types(model, agate_table).items() -%}
        {%- do types.update({name: engine_type(type)}) -%}
    {%- endfor -%}
    {{- return(dbt.spark__create_csv_table({'config': {'column_types': types}}, agate_table)) -}}
{% endmacro %}


{# The adapter's own loads an empty cell as the text 'None' and escapes nothing. #}
{% macro spark__load_csv_rows(model, agate_table) %}
    {%- set types = seed_types(model, agate_table).values() | list -%}
    {%- set sql -%}
        insert into {{ this }} values
        {%- for row in agate_table.rows %}
            ({% for value in row -%}
                {%- set text = dbt.string_literal(dbt.escape_single_quotes(value | string)) -%}
                {{ dbt.cast('null' if value is none else text, types[loop.index0]) }}
                {{- ', ' if not loop.last }}
            {%- endfor %}){{ ',' if not loop.last }}
        {%- endfor %}
    {%- endset -%}
    {%- do adapter.add_query(sql, abridge_sql_log=true) -%}
    {{- return(sql) -}}
{% endmacro %}
