{# How seeds are read, on every engine. #}

{#- As dbt's own, but a seed that was saved with semicolons or a title gets a clear error. -#}
{% macro load_agate_table() -%}
    {%- set table = builtins.load_agate_table() -%}
    {%- set header = table.column_names | map('lower') | list -%}
    {%- for name in config.get('column_types', {}) if name | lower not in header -%}
        {%- do exceptions.raise_compiler_error(
            model.original_file_path ~ ' has no column ' ~ name ~ '. Plain dbt needs commas '
            ~ 'between cells and the header on the first line: save it so, or use `filemart run`.'
        ) -%}
    {%- endfor -%}
    {{- return(table) -}}
{%- endmacro %}


{#- Each column of a seed, with its declared type or else the one that dbt inferred. -#}
{% macro seed_types(model, agate_table) -%}
    {%- set types = {} -%}
    {%- for name in agate_table.column_names -%}
        {%- set declared = model['config'].get('column_types', {}).get(name) -%}
        {%- do types.update({name: declared or adapter.convert_type(agate_table, loop.index0)}) -%}
    {%- endfor -%}
    {{ return(types) }}
{%- endmacro %}


{#- dbt reads the seeds itself, because DuckDB's reader fails on mixed line ends and on short rows.
    The setting `+fast: false` does the same, but dbt 2 refuses it. -#}
{% macro load_csv_rows(model, agate_table) -%}
    {%- if target.type == 'duckdb' -%}
        {{ return(dbt.default__load_csv_rows(model, adapter.convert_datetimes_to_strs(agate_table))) }}
    {%- endif -%}
    {{ return(dbt.load_csv_rows(model, agate_table)) }}
{%- endmacro %}
