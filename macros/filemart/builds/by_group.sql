{#
    A table that redoes only the groups of rows that have changed, where `filemart run` vouches for
    that. Under plain dbt, or once its SQL or a seed that it reads has changed, it is rebuilt whole.

    An analyst's model names only its `group`: see changed_inputs.sql. One of filemart's also names
    a model that has the group's column and changed_at_position:

        meta={'group': 'flight_date', 'changes_in': 'stg_flights__changes'}

    The group is never null, and a group's rows depend on no other group's. Where groups are slow
    to find, as ids are, `loads` may name a model of load_id and changed_at_position in which a load
    changes whenever a group with a row in it does.

    The step that applies a source's mode has `declared_by` instead: see macros/filemart/modes/.
#}
{% materialization by_group, default %}
    {%- set table = this.incorporate(type='table') -%}
    {%- set changed = groups_to_redo(make_intermediate_relation(table, '__groups')) -%}
    {%- if changed is none -%}
        {%- do forget_build() -%}
        {{ return(dbt['materialization_table_' ~ adapter.type()]()) }}
    {%- endif -%}

    {%- set new_rows = make_temp_relation(table) -%}
    {%- set columns = adapter.get_columns_in_relation(table) | map(attribute='quoted') | join(', ') -%}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% call statement('new_rows', auto_begin=false) %}
        {{ get_create_table_as_sql(true, new_rows, changed.sql or only_groups_in(changed, sql)) }}
    {% endcall %}
    {% call statement('main') %}{{ replace_groups(table, changed, new_rows, columns) }}{% endcall %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}


{#- Lists them in the table `groups`, and describes them. None means the whole table. -#}
{% macro groups_to_redo(groups) %}
    {%- set existing = load_cached_relation(this) -%}
    {%- set queries = var('filemart_compared', {}).get(model.unique_id) -%}
    {%- if not keeps_records() or should_full_refresh() or not (existing and existing.is_table) -%}
        {{ return(none) }}
    {%- elif model.unique_id in var('filemart_unedited', []) -%}
        {%- set position = position_to_resume_from() -%}
        {{ return(none if position is none else find_changed_groups(groups, position)) }}
    {%- elif queries and run_query(record_of_same_logic()) | length -%}
        {{ return(find_changed_inputs(groups, queries)) }}
    {%- endif -%}
    {{ return(none) }}
{% endmacro %}


{#- The column that makes a group, and the relation that lists the groups' changes. -#}
{% macro grouping() %}
    {%- if config.meta_get('declared_by') -%}
        {{ return(declared_grouping(*config.meta_get('declared_by'))) }}
    {%- endif -%}
    {{ return({'column': config.meta_get('group'), 'changes': ref(config.meta_get('changes_in'))}) }}
{% endmacro %}


{% macro replace_groups(table, changed, new_rows, columns) %}
    {%- set rows = is_changed(changed, changed.column) -%}
    delete from {{ table }} where {{ rows }};
    insert into {{ table }} ({{ columns }})
    select {{ columns }} from {{ new_rows }} where {{ rows }};
    drop table {{ new_rows }};
    {% if changed.is_asked_for -%}
        {{ note_rows_to_check(table, rows, changed.groups) }}
    {%- else -%}
        drop table {{ changed.groups }}
    {%- endif %}
{% endmacro %}


{#- The ledger position that this table stands at, or none if it must be rebuilt whole. -#}
{% macro position_to_resume_from() %}
    {%- set found = run_query(
        'select commits.ledger_position from (' ~ record_of_same_logic() ~ ') as records'
        ~ ' inner join ' ~ ref('stg_lake__commits') ~ ' as commits'
        ~ ' on records.commit_id = commits.commit_id'
    ) -%}
    {{ return(found[0][0] if found | length else none) }}
{% endmacro %}


{% macro record_of_same_logic() -%}
    {#- Kept for record_build(), which need not ask again. -#}
    {%- do model.update({'built_from': built_from()}) -%}
    select commit_id from {{ build_records() }}
    where node_id = '{{ model.unique_id }}' and logic = '{{ model.built_from.logic }}'
{%- endmacro %}


{% macro by_group(group, changes_in, loads_in=none) -%}
    {%- do config(materialized='by_group', meta={'group': group, 'changes_in': changes_in, 'loads': loads_in}) -%}
{%- endmacro %}
