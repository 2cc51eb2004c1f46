{#- dbt's own reading of a seed, but one saved with semicolons or a title is told so at once. -#}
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
