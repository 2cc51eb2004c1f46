{#
    `filemart trace` runs these and the macros named trace_<fact> in DuckDB, and no build does.
    They read the table `traced`: some rows of the fact, numbered in traced_row.

    trace_<fact>              selects traced_row, load_id, line_number and role (see docs/trace.md).
                              It may add a note, and a hash named content, by which a copy is told
                              from a replaced line.
    trace_<fact>_to_<other>   selects traced_row and the rows of another fact, to be traced in turn.
#}

{#- A mart as it was published. In a trace, ref() would work it out from the lake again. -#}
{% macro published(mart) -%}
    filemart_published.{{ adapter.quote(mart) }}
{%- endmacro %}


{#- The columns that a trace_<fact> must select, from a relation that has each line. -#}
{% macro line_of(lines, counts='true', line='line_number') -%}
    traced_row, {{ lines }}.load_id, {{ lines }}.{{ line }} as line_number,
    case when {{ counts }} then 'counts' else 'replaced' end as role
{%- endmacro %}


{#- For a fact with no macro of its own: the rows with the same load and line in a fact that it reads. -#}
{% macro trace_same_lines(fact) -%}
    select traced.traced_row, earlier.*
    from traced
    inner join {{ published(fact) }} as earlier using (load_id, line_number)
{%- endmacro %}


{#- Whether this is a trace's macro, or a model with the groups of the fact that is being traced. -#}
{% macro is_traced_by_group() -%}
    {%- set group = var('filemart_traced_by', none) -%}
    {{- return(group and (model.resource_type == 'macro' or config.meta_get('group') == group)) -}}
{%- endmacro %}


{#- How `filemart trace` gets the SQL of macros. Each call is a package, a name and arguments. -#}
{% macro log_trace_sql(calls) -%}
    {%- set found = [] -%}
    {%- for call in calls -%}
        {%- do found.append(context[call[0]][call[1]](*call[2:]) | string) -%}
    {%- endfor -%}
    {%- do log(tojson(found)) -%}
{%- endmacro %}
