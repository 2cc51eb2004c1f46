{#
    `filemart trace` runs these and the macros named trace_<fact> in DuckDB, and no build does.
    They read the table `traced`: some rows of the fact, numbered in traced_row.

    trace_<fact>              selects traced_row, load_id, line_number and role (see docs/trace.md).
                              It may add a note, and a hash named content, by which a copy is told
                              from a replaced line.
    trace_<fact>_to_<other>   selects traced_row and the rows of another fact, to be traced in turn.
#}

{#- A mart as it was published, where ref() works a model out from the lake. -#}
{% macro published(mart) -%}
    filemart_published.{{ adapter.quote(mart) }}
{%- endmacro %}


{#- The role of a line, where a traced row's first in this order is the one that counts. -#}
{% macro first_counts(order) -%}
    case
        when row_number() over (partition by traced_row order by {{ order }}) = 1 then 'counts'
        else 'replaced'
    end
{%- endmacro %}


{#- A fact with no macro of its own leads to the rows of the same lines in one that it is built from. -#}
{% macro trace_same_lines(fact) -%}
    select traced.traced_row, earlier.*
    from traced
    inner join {{ published(fact) }} as earlier using (load_id, line_number)
{%- endmacro %}
