{#
    An analyst's by_group model finds its changed groups by comparing a digest of each group's input
    with that of its last build. `filemart run` derives two queries from the model's SQL: `digests`,
    and `rows`, which is the model for the changed groups alone.
#}

{#- What is_changed() needs to know, and the `sql` of the new rows; or none, to rebuild the table. -#}
{% macro find_changed_inputs(groups, queries) %}
    {%- set seen = digests_seen() -%}
    {%- if load_relation(seen) is none -%}
        {{ return(none) }}
    {%- endif -%}
    {%- call statement('changed_groups', fetch_result=true) %}
        create or replace temp table filemart_digests as {{ queries.digests }};
        create or replace table {{ groups }} as
        select changed_group from (from filemart_digests except from {{ seen }})
        union
        select changed_group from (from {{ seen }} except from filemart_digests);
        create or replace table {{ seen }} as from filemart_digests;
        drop table filemart_digests;
        select
            count(*) as group_count,
            count(*) > count(changed_group) as has_null,
            exists ({{ entry_to_check(this) }}) as is_asked_for
        from {{ groups }}
    {% endcall -%}
    {%- set known = load_result('changed_groups').table[0].dict() -%}
    {#- `in` finds no null. -#}
    {%- if known.has_null -%}
        {%- do run_query('drop table ' ~ groups) -%}
        {{ return(none) }}
    {%- endif -%}
    {%- set sql -%}
        with filemart_changed_groups as (from {{ groups }}) from ({{ queries.rows }})
    {%- endset -%}
    {{ return(dict(known, groups=groups, column=config.meta_get('group'), sql=sql)) }}
{% endmacro %}


{#- `filemart run` fills this after a whole build. -#}
{% macro digests_seen() %}
    {{ return(make_intermediate_relation(this, '__groups_seen')) }}
{% endmacro %}
