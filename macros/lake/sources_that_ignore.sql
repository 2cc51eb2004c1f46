{#- The names of the sources that leave out some of their files' columns, as a list for `in`. -#}
{% macro sources_that_ignore() -%}
    ''
    {%- for table in area_tables() if meta_of(table).get('ignore') -%}
        , '{{ table.source_name }}'
    {%- endfor -%}
{%- endmacro %}
