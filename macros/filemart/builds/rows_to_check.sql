{#
    On DuckDB, `filemart run` lists the relations whose earlier rows have passed their tests. A
    by_group model among them adds a filter for the rows that it redid, and only those are checked
    and published. So are those of each view that passes it on with the
    columns that the filter names.
#}

{#- That filter. None for any other model, and under plain dbt, whose tests check whole tables. -#}
{% macro rows_to_check(relation) %}
    {%- if not execute or target.type != 'duckdb' or flags.WHICH != 'build' -%}
        {{ return(none) }}
    {%- endif -%}
    {%- set found = run_query(entry_to_check(relation)) -%}
    {{ return(found[0][0] if found | length else none) }}
{% endmacro %}


{% macro entry_to_check(relation) -%}
    select row_filter from raw.filemart_changed_rows
    where relation = '{{ escape_single_quotes(relation | string) }}'
{%- endmacro %}


{#- The run drops the table of groups once it has published them. -#}
{% macro note_rows_to_check(relation, rows, groups) -%}
    {%- set name = escape_single_quotes(relation | string) -%}
    update raw.filemart_changed_rows
    set row_filter = '{{ escape_single_quotes(rows) }}',
        groups_table = '{{ escape_single_quotes(groups | string) }}'
    where relation = '{{ name }}' or (passed_table = '{{ name }}' and not list_has_any(
        lost_columns,
        lower(json_serialize_sql('select {{ escape_single_quotes(rows) }}')) ->> '$..column_names[*]'
    ))
{%- endmacro %}
