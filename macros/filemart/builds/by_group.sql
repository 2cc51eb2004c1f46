{#
    A table that redoes only the groups of rows that have changed, where `filemart run` says so in
    the variable filemart_in_place. Otherwise, and so under plain dbt, it is rebuilt whole.

    The group is never null, and a group's rows depend on no other group's. `changes_in` names a
    model that has the group's column and changed_at_position. Where groups are slow to find, as ids
    are, `loads_in` names a model of load_id and changed_at_position in which a load changes whenever
    a group with a row in it does.

    An analyst's model names only the `group` in its meta, and a source's step has `declared_by`.
#}
{% macro by_group(group, changes_in, loads_in=none) -%}
    {%- set meta = {'group': group, 'changes_in': changes_in, 'loads_in': loads_in} -%}
    {%- do config(materialized='by_group', meta=meta) -%}
    {#- They must be built first. A unit test would have to give rows for them. -#}
    {%- do [ref(changes_in), ref(loads_in or changes_in)] if model.resource_type == 'model' -%}
{%- endmacro %}


{#- A host project's model cannot see this package's macros, and is always rebuilt whole. -#}
{% materialization by_group, default %}
    {%- set table = this.incorporate(type='table') -%}
    {%- set update = var('filemart_in_place', {}).get(model.unique_id) -%}
    {%- if var('filemart_traced_by', none) not in (none, config.meta_get('group')) -%}
        {#- A trace stores only the groups that it follows. -#}
        {{ return(dbt.materialization_view_duckdb()) }}
    {%- elif not update -%}
        {%- if target.type == 'duckdb' and not config.meta_get('changes_in') -%}
            {%- do run_query('drop table if exists ' ~ make_intermediate_relation(table, '__groups_seen')) -%}
        {%- endif -%}
        {%- set kind = 'default' if target.type == 'postgres' else adapter.type() -%}
        {{ return(dbt['materialization_table_' ~ kind]()) }}
    {%- endif -%}

    {%- set new_rows = make_temp_relation(table) -%}
    {%- set columns = adapter.get_columns_in_relation(table) | map(attribute='quoted') | join(', ') -%}
    {#- On SQL Server a table created in an open transaction blocks everyone's list of tables. -#}
    {% call statement('changed_groups', auto_begin=target.type == 'duckdb') %}
        {{ compare_inputs(update) if update.get('digests') else list_changed_groups(update) }}
    {% endcall %}
    {% call statement('new_rows', auto_begin=false) %}
        {{ get_create_table_as_sql(true, new_rows, only_changed_inputs(update) if update.get('digests') else sql) }}
    {% endcall %}
    {% call statement('main') %}{{ replace_groups(update, new_rows, columns) }}{% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}


{#- The run drops the table of groups once it has tested and published their rows. On SQL Server
    it does that to all rows, and needs no such table. -#}
{% macro replace_groups(update, new_rows, columns) %}
    {%- set rows = update.condition if update.get('digests') else in_changed_groups() -%}
    delete from {{ this }} where {{ rows }};
    insert into {{ this }} ({{ columns }})
    select {{ columns }} from {{ new_rows }} where {{ rows }};
    drop table {{ new_rows }}
    {%- if target.type == 'sqlserver' %}; drop table {{ update.groups }}{% endif %}
{% endmacro %}


{#- An analyst's model finds its changed groups by comparing a digest of each group's input with that
    of its last build. The run derives `digests` and `rows` from the model's SQL. -#}
{% macro compare_inputs(update) %}
    {%- set seen = make_intermediate_relation(this, '__groups_seen') -%}
    create or replace temp table filemart_digests as {{ update.digests }};
    create or replace table {{ update.groups }} as
    select changed_group from (from filemart_digests except from {{ seen }})
    union
    select changed_group from (from {{ seen }} except from filemart_digests);
    create or replace table {{ seen }} as from filemart_digests;
    drop table filemart_digests
{% endmacro %}


{% macro only_changed_inputs(update) %}
    with filemart_changed_groups as (from {{ update.groups }}) from ({{ update.rows }})
{% endmacro %}
