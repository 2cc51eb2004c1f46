{#
    The hook that starts every build, whichever command runs dbt.

    raw.filemart_builds says what each model and seed was built from. Only `filemart run` writes
    that, once a build has ended. This voids the records of all that is about to be built, so that
    the next run knows what plain dbt, or a run that was killed, has touched.
#}
{% macro prepare_build() %}
    {%- if execute and target.type in ('duckdb', 'postgres', 'sqlserver') -%}
        {%- if target.type == 'duckdb' and not var('filemart_run', false) -%}
            {%- do show_lake() -%}
        {%- endif -%}
        {%- if target.type == 'postgres' and var('filemart_run', false) and 'precision' not in as_double(1) -%}
            {%- do exceptions.raise_compiler_error(
                'On PostgreSQL, dbt_project.yml needs this line: dispatch: [{macro_namespace: dbt, '
                ~ 'search_order: [' ~ project_name ~ ', filemart, dbt]}]'
            ) -%}
        {%- endif -%}
        {%- set chosen, in_place = [], var('filemart_in_place', {}) | list -%}
        {%- for id in selected_resources if id.startswith(('model.', 'seed.')) -%}
            {%- do chosen.append(id) -%}
        {%- endfor -%}
        {%- if target.type == 'sqlserver' and not var('filemart_run', false) -%}
            {#- As keeps_records() does, but in one batch, so that compiling needs no server. -#}
            {%- if chosen -%}
                if has_perms_by_name('raw.filemart_builds', 'OBJECT', 'DELETE') = 1
                begin {{ void_records(chosen, chosen) }} end
            {%- endif -%}
        {%- elif keeps_records() -%}
            {{ create_build_records() }}
            {%- if chosen -%}
                ; {{ void_records(chosen, chosen | reject('in', in_place) | list) }}
            {%- endif -%}
        {%- endif -%}
    {%- endif -%}
{% endmacro %}


{#- On a server, a host's own dbt may run before filemart ever has, or as a user with no part in it. -#}
{% macro keeps_records() -%}
    {{- return(target.type != 'postgres' or var('filemart_run', false) or run_query(
        "select 1 from pg_class where relname = 'filemart_builds' and relnamespace = to_regnamespace('raw')"
        ~ " and has_table_privilege(oid, 'delete')"
    ) | length > 0) -}}
{%- endmacro %}


{#- On a server a record also says which table was written. Release 0.2.0 had no build_id on DuckDB. -#}
{% macro create_build_records() -%}
    {%- set columns = 'logic varchar(32), ledger_position bigint, commit_id bigint' -%}
    {%- if target.type == 'sqlserver' -%}
        if object_id('raw.filemart_builds') is null create table raw.filemart_builds (
            node_id varchar(500) {{ exact_collation() }} primary key, {{ columns }},
            table_id int, build_id varchar(36)
        )
    {%- elif target.type == 'postgres' -%}
        {%- if var('filemart_run', false) -%}
            create table if not exists raw.filemart_builds (
                node_id text primary key, {{ columns }}, table_id bigint, build_id varchar(36)
            )
        {%- endif -%}
    {%- else -%}
        create table if not exists raw.filemart_builds (node_id varchar(500), {{ columns }});
        alter table raw.filemart_builds add column if not exists build_id varchar(36)
    {%- endif -%}
{%- endmacro %}


{#- An update in place happens whole or not at all, and can be repeated, so its record stays. -#}
{% macro void_records(chosen, rebuilt) -%}
    {%- if rebuilt -%}
        delete from raw.filemart_builds where node_id in ('{{ rebuilt | join("', '") }}');
        insert into raw.filemart_builds (node_id, logic)
        select node_id, '' from (values ('{{ rebuilt | join("'), ('") }}')) as rebuilt (node_id);
    {% endif -%}
    update raw.filemart_builds set build_id = '{{ invocation_id }}'
    where node_id in ('{{ chosen | join("', '") }}')
{%- endmacro %}
