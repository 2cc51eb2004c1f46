{#- Wraps a data test whose rows say what is wrong, in a column named problem. dbt itself prints
    only how many rows a test found. -#}
{% macro explained() -%}
    {%- set problems = caller() -%}
    {%- if execute and flags.WHICH in ('build', 'test') -%}
        {%- for problem in (run_query(problems).columns['problem'].values() | sort)[:20] -%}
            {%- do log(problem, info=true) -%}
        {%- endfor -%}
    {%- endif -%}
    {{- problems -}}
{%- endmacro %}
