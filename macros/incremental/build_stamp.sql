{#- One number for what a row was built from: the ledger's last commit, and the SQL. -#}
{% macro build_stamp() -%}
    cast((
        select {{ stamp_of('commits') }}
        from {{ ref('stg_lake__commits') }} as commits
        where commits.is_latest = 1
    ) as bigint)
{%- endmacro %}


{% macro stamp_of(commits) -%}
    ({{ commits }}.commit_id + {{ logic_version() }})
{%- endmacro %}


{#- Changes with this model, any model or seed that it is built from, and any macro. -#}
{% macro logic_version() -%}
    {%- set checksums = {} -%}
    {%- if execute -%}
        {%- do collect_checksums(model.unique_id, checksums) -%}
        {%- for name, generator in context[project_name].items() -%}
            {%- do checksums.update({name: generator.macro.macro_sql}) -%}
        {%- endfor -%}
    {%- endif -%}
    {{- local_md5(checksums.values() | sort | join)[:7] | int(base=16) -}}
{%- endmacro %}


{% macro collect_checksums(node_id, checksums) -%}
    {%- if node_id in graph.nodes and node_id not in checksums -%}
        {%- do checksums.update({node_id: graph.nodes[node_id].checksum.checksum}) -%}
        {%- for parent_id in graph.nodes[node_id].depends_on.get('nodes', []) -%}
            {%- do collect_checksums(parent_id, checksums) -%}
        {%- endfor -%}
    {%- endif -%}
{%- endmacro %}
