{#
    The pairs of loads (earlier_load_id, later_load_id) in which the later one gave another value to
    a row of the earlier. `earlier` and `later` name relations of load_id and read_id.

    A raw table takes part through its meta:

    row_key     columns or expressions that make two rows the same; in a merge, `key` and `latest_by` do
    row_values  the columns to compare; by default, all
    row_parent  a `table` of the same file, joined on one `column`, whose columns the key may use
#}
{% macro corrections_among(earlier, later) -%}
    select load_id as earlier_load_id, load_id as later_load_id from {{ earlier }} where 1 = 0
    {%- for table in area_tables() if row_key_of(table) %}
        {%- set keys, values = row_key_of(table), row_values_of(table) %}
        union
        select old_rows.load_id as earlier_load_id, new_rows.load_id as later_load_id
        from ({{ keyed_rows(table, earlier) }}) as old_rows
        inner join ({{ keyed_rows(table, later) }}) as new_rows
            on old_rows.load_id < new_rows.load_id
            {%- for _ in keys %} and old_rows.key_{{ loop.index }} = new_rows.key_{{ loop.index }}{% endfor %}
        group by old_rows.load_id, new_rows.load_id
            {%- for _ in keys %}, old_rows.key_{{ loop.index }}{% endfor %}
        {#- A key may repeat in a file. Then it is corrected only if none of its rows agree. #}
        having min(case
            {%- for _ in values %} when old_rows.value_{{ loop.index }} <> new_rows.value_{{ loop.index }} then 1{% endfor %}
            else 0 end) = 1
    {%- endfor %}
{%- endmacro %}


{% macro keyed_rows(table, loads) -%}
    {%- set parent = table.config.meta.get('row_parent') -%}
    select chosen.load_id
        {%- for key in row_key_of(table) %}, {{ key }} as key_{{ loop.index }}{% endfor %}
        {%- for name in row_values_of(table) %}, raw_rows.{{ name }} as value_{{ loop.index }}{% endfor %}
    from {{ table.relation_name }} as raw_rows
    inner join (select load_id, read_id from {{ loads }}) as chosen on raw_rows.read_id = chosen.read_id
    {%- for each in area_tables() if parent and each.identifier == parent.table %}
        inner join {{ each.relation_name }} as parents
            on raw_rows.read_id = parents.read_id and raw_rows.{{ parent.column }} = parents.{{ parent.column }}
    {%- endfor %}
{%- endmacro %}


{% macro row_key_of(table) -%}
    {%- set meta = table.config.meta -%}
    {%- set names = as_list(meta.get('key')) + as_list(meta.get('latest_by')) -%}
    {%- set merge_key = [] -%}
    {%- for name in quoted(names | reject('eq', 'load_id')) if meta.get('mode') == 'merge' -%}
        {%- do merge_key.append('raw_rows.' ~ name) -%}
    {%- endfor -%}
    {{- return(as_list(meta.get('row_key')) or merge_key) -}}
{%- endmacro %}


{% macro row_values_of(table) -%}
    {%- set names = as_list(table.config.meta.get('row_values')) or table.columns -%}
    {{- return(quoted(names | reject('in', ['read_id', 'line_number']))) -}}
{%- endmacro %}
