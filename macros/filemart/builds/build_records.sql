{#
    The table that says what each model and seed in the warehouse was built from, whichever command
    built it. by_group resumes from a record, and `filemart run` sees in them what plain dbt did.
#}

{% macro build_records() %}
    {{- return('raw.filemart_builds') -}}
{% endmacro %}


{#- Spark builds everything anew each time, and a host project may have targets of any kind. -#}
{% macro keeps_records() %}
    {{- return(target.type in ('duckdb', 'sqlserver')) -}}
{% endmacro %}


{#- On SQL Server a record also says which table was written, and by which run of dbt, so that only
    the marts that changed are downloaded and swapped. -#}
{% macro create_build_records() %}
    {%- set columns = 'logic varchar(32), ledger_position bigint, commit_id bigint' -%}
    {%- if target.type == 'sqlserver' -%}
        if object_id('raw.filemart_builds') is null create table raw.filemart_builds (
            node_id varchar(500) {{ exact_collation() }} primary key, {{ columns }},
            table_id int, build_id varchar(36)
        )
    {%- elif target.type == 'duckdb' -%}
        create table if not exists raw.filemart_builds (node_id varchar(500), {{ columns }})
    {%- endif -%}
    {%- if execute and keeps_records() %};
        {{ void_records_of_absent_nodes() }}
    {%- endif -%}
{% endmacro %}


{#- A model that is deleted or disabled keeps its table, which misses the loads until it is back. -#}
{% macro void_records_of_absent_nodes() -%}
    {%- set present = graph.nodes.values()
        | selectattr('package_name', 'eq', model.package_name)
        | selectattr('resource_type', 'in', ['model', 'seed'])
        | map(attribute='unique_id') -%}
    update {{ build_records() }} set logic = '', ledger_position = null, commit_id = null
    where node_id not in ('{{ present | join("', '") }}')
{%- endmacro %}


{#- The hook that follows every model and seed. -#}
{% macro record_build() %}
    {%- if not execute -%}
        {#- dbt learns a node's parents from its hooks too, so a by_group model need not ref these.
            While it parses, `model` does not hold the config yet. -#}
        {%- set parsed = ref.model.config -%}
        {%- set changes = parsed.meta.get('changes_in') -%}
        {%- if parsed.materialized == 'by_group' and changes -%}
            {%- do [ref(changes), ref(parsed.meta.get('loads') or changes), ref('stg_lake__commits')] -%}
        {%- endif -%}
    {%- elif keeps_records() -%}
        {{- replace_record(model.get('built_from') or built_from()) -}}
    {%- endif -%}
{% endmacro %}


{% macro replace_record(built) -%}
    delete from {{ build_records() }} where node_id = '{{ model.unique_id }}';
    insert into {{ build_records() }} values (
        '{{ model.unique_id }}', '{{ built.logic }}', {{ built.commit or 'null, null' }}
        {%- if target.type == 'sqlserver' -%}
            , object_id(N'{{ escape_single_quotes(this | string) }}'), '{{ invocation_id }}'
        {%- endif %}
    )
{%- endmacro %}


{#- So that a rebuild which stops halfway is not taken for a whole one. -#}
{% macro forget_build() %}
    {%- if target.type == 'sqlserver' -%}
        {%- do run_query(
            'delete from ' ~ build_records() ~ " where node_id = '" ~ model.unique_id ~ "'"
        ) -%}
    {%- elif target.type == 'duckdb' and model.unique_id not in var('filemart_unedited', []) -%}
        {%- do run_query('drop table if exists ' ~ digests_seen()) -%}
    {%- endif -%}
{% endmacro %}
