{#
    A table that redoes only the groups of rows that the ledger says have changed:

        config(materialized='by_group', meta={'group': 'flight_date', 'changes': 'stg_flights__changes'})

    The group is never null, and a group's rows depend on no other group's. The `changes` model has
    the group's column and changed_at_position. The whole table is rebuilt whenever its SQL, or
    anything that it is built from, is no longer what its record says.

    The step that applies a source's mode has `declared_by` instead: see macros/sources/.

    Where groups are slow to find, as ids are, `loads` may name a model of load_id and
    changed_at_position in which a load changes whenever a group with a row in it does.
#}
{% materialization by_group, default %}
    {%- set table = this.incorporate(type='table') -%}
    {%- set groups = make_intermediate_relation(table, '__groups') -%}
    {%- set position = position_to_resume_from() -%}
    {%- set changed = none if position is none else find_changed_groups(groups, position) -%}
    {%- if changed is none -%}
        {%- do [check_changes(), forget_build()] -%}
        {{ return(dbt['materialization_table_' ~ adapter.type()]()) }}
    {%- endif -%}

    {%- set new_rows = make_temp_relation(table) -%}
    {%- set columns = adapter.get_columns_in_relation(table) | map(attribute='quoted') | join(', ') -%}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% call statement('new_rows', auto_begin=false) %}
        {{ get_create_table_as_sql(true, new_rows, only_groups_in(changed, sql)) }}
    {% endcall %}
    {% call statement('main') %}{{ replace_groups(table, changed, new_rows, columns) }}{% endcall %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}


{#- The column that makes a group, and the relation that lists the groups' changes. -#}
{% macro grouping() %}
    {%- if config.meta_get('declared_by') -%}
        {{ return(declared_grouping(*config.meta_get('declared_by'))) }}
    {%- elif not config.meta_get('group') or not config.meta_get('changes') -%}
        {%- do exceptions.raise_compiler_error(
            "A by_group model needs meta={'group': 'a column', 'changes': 'a model'} in its config."
        ) -%}
    {%- endif -%}
    {{ return({'column': config.meta_get('group'), 'changes': ref(config.meta_get('changes'))}) }}
{% endmacro %}


{#- So that a mistake fails the first build, and not the one after the next load. -#}
{% macro check_changes() %}
    {%- set groups = grouping() -%}
    {%- if keeps_records() -%}
        {%- do run_query(
            'select ' ~ groups.column ~ ', changed_at_position from ' ~ groups.changes ~ ' where 1 = 0'
        ) -%}
    {%- endif -%}
{% endmacro %}

{% macro replace_groups(table, changed, new_rows, columns) %}
    {%- set rows = is_changed(changed) -%}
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
    {%- set existing = load_cached_relation(this) -%}
    {%- if not keeps_records() or should_full_refresh() or not (existing and existing.is_table) -%}
        {{ return(none) }}
    {%- endif -%}
    {#- Kept for record_build(), which need not ask again. -#}
    {%- do model.update({'built_from': built_from()}) -%}
    {%- set found = run_query(
        'select commits.ledger_position from ' ~ build_records() ~ ' as records'
        ~ ' inner join ' ~ ref('stg_lake__commits') ~ ' as commits'
        ~ ' on records.commit_id = commits.commit_id'
        ~ " where records.node_id = '" ~ model.unique_id ~ "'"
        ~ " and records.logic = '" ~ model.built_from.logic ~ "'"
    ) -%}
    {{ return(found[0][0] if found | length else none) }}
{% endmacro %}
