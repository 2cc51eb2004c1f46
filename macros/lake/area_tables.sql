{#- The raw tables of every area, so that a new area is reconciled without being listed. -#}
{% macro area_tables() -%}
    {%- set tables = [] -%}
    {%- for table in (graph.sources.values() if execute else []) -%}
        {%- if table.schema == 'raw' and table.loader -%}
            {%- do tables.append(table.relation_name) -%}
        {%- endif -%}
    {%- endfor -%}
    {{- return(tables | sort) -}}
{%- endmacro %}
