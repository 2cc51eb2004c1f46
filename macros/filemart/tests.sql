{#- A model's key: no column of it is null, and no two rows share it. -#}
{% test unique_and_not_null(model, columns) %}
    {#- A name may be a reserved word, and an expression is left as it is. #}
    {%- set given, columns = columns, [] -%}
    {%- for each in given -%}
        {%- do columns.append(adapter.quote(each) if modules.re.fullmatch('[a-z_]+', each) else each) -%}
    {%- endfor -%}
    {%- set key = columns | join(', ') -%}
    {#- A run names the relations whose earlier rows have passed, and says which rows are new. -#}
    {%- set changed = var('filemart_checked', {}).get(model | string) if execute else none %}
    select {{ key }}, count(*) as rows_with_key
    from {{ model }}
    {#- Under a test's `where`, dbt gives the model an alias of its own, and nothing is `changed`. #}
    {%- if changed %} as all_rows
        -- A new row may repeat the key of an old one, so all rows with a changed key count.
        where exists (
            select 1
            from (select {{ key }} from {{ model }} where {{ changed }}) as changed_rows
            where {% for column in columns -%}
                {{ 'and ' if not loop.first }}all_rows.{{ column }} = changed_rows.{{ column }}
            {% endfor %}
        )
    {%- endif %}
    group by {{ key }}
    having count(*) > 1 {% for column in columns %} or {{ column }} is null {% endfor %}
    {%- if changed %}
        union all
        select {{ key }}, 1 as rows_with_key
        from {{ model }}
        where ({{ columns | join(' is null or ') }} is null) and {{ changed }}
    {%- endif %}
{% endtest %}


{#- Wraps a data test whose rows say what is wrong, in a column named problem. dbt itself prints
    only how many rows a test found. -#}
{% macro explained() -%}
    {%- set problems = caller() -%}
    {%- if execute and flags.WHICH in ('build', 'test') -%}
        {%- set query = postgres_settings() ~ as_postgres(problems) if target.type == 'postgres' else problems -%}
        {%- for problem in (run_query(query).columns['problem'].values() | sort)[:20] -%}
            {%- do log(problem, info=true) -%}
        {%- endfor -%}
    {%- endif -%}
    {{- problems -}}
{%- endmacro %}
