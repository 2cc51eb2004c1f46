{#
    What the node under way is built from:

    logic       a digest of its table's name, of its compiled SQL, which its macros and vars have
                shaped, of its hooks, and of the logic of all that it reads
    commit      the last commit of the ledger that all its inputs hold, as position and id

    filemart/build/stale.py must pick every node for which either would change.
#}
{% macro built_from() %}
    {%- set own = model.get('compiled_code') or model.checksum.checksum -%}
    {%- set types = model.config.column_types | dictsort -%}
    {%- set logic = [model.relation_name, own, shape_of(model), types] -%}
    {%- do logic.append('no rows') if flags.EMPTY -%}
    {%- for hook in model.config['pre-hook'] + model.config['post-hook'] -%}
        {%- do logic.append(hook.sql) if 'record_build()' not in hook.sql -%}
    {%- endfor -%}
    {%- set inputs, commits = {}, [] -%}
    {%- do collect_inputs(model, inputs) -%}
    {%- set records = {} -%}
    {%- for row in (records_of(inputs) if inputs else []) -%}
        {%- do records.update({row[0]: row}) -%}
    {%- endfor -%}

    {%- for id, input in inputs | dictsort -%}
        {%- if is_in_the_lake(input) -%}
            {%- do logic.append(shape_of(input)) -%}
            {%- do commits.append(records['lake'][2:] if 'lake' in records else [0, '0']) -%}
        {%- elif id in records -%}
            {%- do logic.append(records[id][1]) -%}
            {%- do commits.append(records[id][2:]) if records[id][2] is not none -%}
        {%- elif input.config.materialized != 'ephemeral' -%}
            {#- Nothing says when a table outside the lake changes, so it always may have. -#}
            {%- do logic.append(invocation_id) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- do logic.append(invocation_id) if model.resource_type == 'model' and not inputs -%}
    {%- do logic.append(invocation_id) if model.checksum.name == 'path' -%}
    {{ return({
        'logic': local_md5(logic | join('\n')),
        'commit': (commits | sort | first) | join(', ') if commits else none,
    }) }}
{% endmacro %}


{#- A view holds nothing itself, so what it reads is an input too. -#}
{% macro collect_inputs(node, inputs) %}
    {%- for id in node.depends_on.get('nodes', []) if id not in inputs and id != node.unique_id -%}
        {%- set input = graph.nodes.get(id) or graph.sources.get(id) -%}
        {%- if input -%}
            {%- do inputs.update({id: input}) -%}
            {%- if input.config.get('materialized') in ('view', 'ephemeral') -%}
                {%- do collect_inputs(input, inputs) -%}
            {%- endif -%}
        {%- endif -%}
    {%- endfor -%}
{% endmacro %}


{#- Ids go as text, because dbt would round a long number. -#}
{% macro records_of(inputs) %}
    {%- set records -%}
        select node_id, logic, ledger_position, cast(commit_id as varchar(20)) as commit_id
        from {{ build_records() }}
        where node_id in ('{{ inputs | join("', '") }}')
        {% if inputs.values() | selectattr('resource_type', 'eq', 'source') | list %}
            union all
            select distinct 'lake', '', ledger_position, cast(commit_id as varchar(20))
            from raw.lake_ledger
            where ledger_position = (select max(ledger_position) from raw.lake_ledger)
        {% endif %}
    {%- endset -%}
    {{ return(run_query(records).rows | map('list') | list) }}
{% endmacro %}


{% macro shape_of(node) %}
    {%- for column in node.columns.values() %}{{ column.name }} {{ column.data_type }}, {% endfor -%}
{% endmacro %}
