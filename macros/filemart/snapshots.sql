{#- The hook before every snapshot. A snapshot that has a load_id loses the versions that came from
    purged files. If it has a line_number too, it also loses the versions of erased rows. -#}
{% macro forget_purged_versions() -%}
    {%- if execute and load_relation(this) -%}
        {%- set columns = adapter.get_columns_in_relation(this) | map(attribute='name') | list -%}
        {#- As a list, since Delta allows no subquery in a delete. -#}
        {%- set purged = run_query(
            "select load_id from raw.lake_ledger where status = 'purged'"
        ).columns[0].values() if 'load_id' in columns else [] -%}
        {%- set erased = erased_lines(this) if 'load_id' in columns and 'line_number' in columns else [] -%}
        {%- if purged or erased -%}
            delete from {{ this }} where load_id in ({{ purged | join(', ') or 0 }})
            {%- for load_id, lines in erased %}
                or (load_id = {{ load_id }} and line_number in ({{ lines | join(', ') }}))
            {%- endfor -%}
        {%- endif -%}
    {%- endif -%}
{%- endmacro %}


{#- The lines that a snapshot still has but an erasure took from the lake, listed for each load. -#}
{% macro erased_lines(snapshot) -%}
    {%- set loads = "from raw.lake_ledger where rows_erased > 0 and load_id > 0" -%}
    {%- set areas = run_query("select distinct area " ~ loads).columns[0].values() -%}
    {%- set found = {} -%}
    {%- set tables = graph.sources.values() | selectattr('schema', 'eq', 'raw')
        | selectattr('source_name', 'in', areas) | list -%}
    {%- set query -%}
        select load_id, line_number from {{ snapshot }} where load_id in (
            select load_id {{ loads }} and area in ('{{ tables | map(attribute='source_name') | join("', '") }}')
        )
        {%- for table in tables %}
        except
        select erased_from.load_id, raw_rows.line_number from {{ table.relation_name }} as raw_rows
        inner join (select distinct load_id, read_id {{ loads }}) as erased_from
            on raw_rows.read_id = erased_from.read_id
        {%- endfor %}
    {%- endset -%}
    {%- for load_id, line in (run_query(query).rows if tables else []) -%}
        {%- do found.setdefault(load_id, []).append(line) -%}
    {%- endfor -%}
    {{- return(found.items() | list) -}}
{%- endmacro %}
