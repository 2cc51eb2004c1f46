{# How models read the lake. #}

{#- The rows of a source that count: those of each loaded file, as it was last read. -#}
{% macro live_rows(raw_table) -%}
    (
        select raw_rows.*, lake_reads.load_id, lake_reads.loaded_at
        from {{ raw_table }} as raw_rows
        inner join {{ ref('stg_lake__reads') }} as lake_reads
            on raw_rows.read_id = lake_reads.read_id
        where lake_reads.is_live = 1
    ) as live_rows
{%- endmacro %}


{#- One area's files that count. Naming a table of the area tells dbt whose loads these are, where
    a model that reads stg_lake__loads is rebuilt after every load of any area. -#}
{% macro live_loads(area, table) -%}
    {%- do source(area, table) -%}
    (
        select * from {{ ref('stg_lake__reads') }}
        where area = '{{ area }}' and is_live = 1
    ) as live_loads
{%- endmacro %}


{#- Every row in the lake that ever counted, withdrawn and replaced ones too, with the ledger position at
    which its load last changed. An incremental model finds its changed groups in these. -#}
{% macro rows_ever_loaded(raw_table) -%}
    (
        select raw_rows.*, lake_reads.load_id, lake_reads.changed_at_position
        from {{ raw_table }} as raw_rows
        inner join {{ ref('stg_lake__reads') }} as lake_reads
            on raw_rows.read_id = lake_reads.read_id
    ) as rows_ever_loaded
{%- endmacro %}


{#- The raw tables of every area, so that the audit covers a new area without listing it. -#}
{% macro area_tables() -%}
    {%- set tables = [] -%}
    {%- for table in (graph.sources.values() if execute else []) -%}
        {%- if is_in_the_lake(table) and table.source_name != 'lake' -%}
            {%- do tables.append(table) -%}
        {%- endif -%}
    {%- endfor -%}
    {{- return(tables | sort(attribute='relation_name')) -}}
{%- endmacro %}


{#- A dbt project that hosts filemart may have sources of its own in a schema called raw. -#}
{% macro is_in_the_lake(node) -%}
    {{- return(
        node.resource_type == 'source' and node.schema == 'raw'
        and node.package_name == model.package_name
    ) -}}
{%- endmacro %}


{#- The names of the sources that leave out some of their files' columns, as a list for `in`. -#}
{% macro sources_that_ignore() -%}
    ''
    {%- for table in area_tables() if meta_of(table).get('ignore') -%}
        , '{{ table.source_name }}'
    {%- endfor -%}
{%- endmacro %}


{#- For `dbt source freshness`: when a file last brought rows to a raw table. -#}
{% macro last_loaded_at(raw_table) -%}
    select max(loaded_at)
    from {{ raw_table.replace_path(identifier='lake_ledger') }}
    where status = 'loaded' and read_id in (select read_id from {{ raw_table }})
{%- endmacro %}


{#- The hook before every snapshot. One with a load_id loses the versions that purged files gave
    and, if it has a line_number too, those of erased rows. -#}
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


{#- By load, the lines that a snapshot has, and that an erasure has taken from the lake. -#}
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
