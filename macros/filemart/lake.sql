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


{#- One area's files that count. `table` is any of its raw tables, and makes the model depend on that
    area alone. A model that reads stg_lake__loads instead is rebuilt after every load of any area. -#}
{% macro live_loads(area, table) -%}
    {%- do source(area, table) -%}
    (
        select * from {{ ref('stg_lake__reads') }}
        where area = '{{ area }}' and is_live = 1
    ) as live_loads
{%- endmacro %}


{#- Every row in the lake that ever counted, withdrawn and replaced ones too, with the ledger position
    at which its load last changed. A by_group model finds its changed groups in these. -#}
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


{#- The names of the project's sources, as a list for `in`. -#}
{% macro source_names() -%}
    '{{ area_tables() | map(attribute='source_name') | unique | join("', '") }}'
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
