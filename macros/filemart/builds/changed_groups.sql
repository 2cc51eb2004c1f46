{#
    The groups that a by_group model redoes. `filemart run` describes each update with these values:

    column      the column or expression that makes a group
    groups      the table in which the model lists its changed groups
    loads       the table in which it lists their loads, if it has `loads_in`
    since       the ledger position that the table stands at
    condition   a filter for the rows of those groups
#}

{% macro update_in_place() -%}
    {{- return(var('filemart_in_place', {}).get(model.unique_id, {}) if execute else {}) -}}
{%- endmacro %}


{#- A filter that spares a by_group model from reading the groups that have not changed. DuckDB takes
    variables for constants, and so skips whole files and blocks, even below a window or a union. -#}
{% macro in_changed_groups(column=none) -%}
    {%- set update = update_in_place() -%}
    {%- set group = column or update.get('column') -%}
    {%- if is_traced_by_group() -%}
        filemart_trace.main.is_traced({{ column or var('filemart_traced_by') }})
    {%- elif not update or update.get('digests') -%}
        1 = 1
    {%- else -%}
        ({{ group }} in (select changed_group from {{ update.groups }})
        {%- if target.type == 'duckdb' and update.get('loads') %}
        and getvariable('filemart_lowest') is not null
        and (getvariable('filemart_loads') is null or contains(getvariable('filemart_loads'), load_id))
        {%- elif target.type == 'duckdb' %}
        and {{ group }} between getvariable('filemart_lowest') and getvariable('filemart_highest')
        {%- endif -%}
        )
    {%- endif -%}
{%- endmacro %}


{% macro list_changed_groups(update) %}
    {%- set step = config.meta_get('declared_by') -%}
    {{ postgres_settings() if target.type == 'postgres' }}
    drop table if exists {{ update.groups }};
    {% if target.type != 'sqlserver' %} create table {{ update.groups }} as {% endif %}
    select distinct {{ update.column }} as changed_group
    {% if target.type == 'sqlserver' %} into {{ update.groups }} {% endif %}
    from {{ changes_of_step(step[0], update) if step else ref(config.meta_get('changes_in')) }}
    where changed_at_position > {{ update.since }}
    {%- if target.type == 'postgres' %};
        analyze {{ update.groups }}
    {%- elif target.type == 'duckdb' %};
        set variable filemart_lowest = (select min(changed_group) from {{ update.groups }});
        set variable filemart_highest = (select max(changed_group) from {{ update.groups }})
        {%- if update.get('loads') %};
            create or replace table {{ update.loads }} as
            select distinct load_id from {{ ref(config.meta_get('loads_in')) }}
            where changed_at_position > {{ update.since }};
            set variable filemart_loads = (
                select case when count(*) <= 1000 then list(load_id) end from {{ update.loads }}
            )
        {%- endif %}
    {%- endif %}
{% endmacro %}
