{#- A filter that spares a by_group model from reading the groups that have not changed. It compiles
    to a note for the materialization, so that the model is the same SQL in every build. -#}
{% macro in_changed_groups(column=none) -%}
    1 = 1 /* in changed groups: {{ column or '' }} */
{%- endmacro %}


{% macro only_groups_in(changed, sql) %}
    {%- for piece in modules.re.split('(?s)1 = 1 /\\* in changed groups: (.*?) \\*/', sql) -%}
        {{ is_changed(changed, piece) if loop.index is even else piece }}
    {%- endfor -%}
{% endmacro %}


{% macro is_changed(changed, column=none) -%}
    {%- set group = column or grouping().column -%}
    {%- if changed.group_count == 0 -%}
        1 = 0
    {%- else -%}
        ({{ group }} in (select changed_group from {{ changed.groups }})
        {%- if changed.span %} and {{ group }} {{ changed.span }}{% endif %}
        {%- if changed.load_ids %} and load_id in ({{ changed.load_ids }}){% endif %})
    {%- endif -%}
{%- endmacro %}


{#- Lists them in the table `groups`, and returns what is_changed() needs to know of them; or none,
    if they are so many that the whole table is built sooner than they are looked up. -#}
{% macro find_changed_groups(groups, position) %}
    {#- On SQL Server a table created in an open transaction blocks everyone's list of tables. -#}
    {%- set is_duckdb = target.type == 'duckdb' -%}
    {%- call statement('changed_groups', fetch_result=is_duckdb, auto_begin=is_duckdb) %}
        {{ list_changed_groups(groups, position) }}
        {%- if is_duckdb %}; {{ describe_changed_groups(groups, position) }}{% endif %}
    {% endcall -%}
    {%- set known = load_result('changed_groups').table[0].dict() if is_duckdb else {} -%}
    {%- if known and known.group_count > 100000 and 2 * known.group_count > run_query(
        'select count(*) from ' ~ grouping().changes
    )[0][0] -%}
        {%- do run_query('drop table ' ~ groups) -%}
        {{ return(none) }}
    {%- endif -%}
    {{ return(dict(known, groups=groups)) }}
{% endmacro %}


{% macro list_changed_groups(groups, position) %}
    drop table if exists {{ groups }};
    {% if target.type != 'sqlserver' %} create table {{ groups }} as {% endif %}
    select distinct {{ grouping().column }} as changed_group
    {% if target.type == 'sqlserver' %} into {{ groups }} {% endif %}
    from {{ grouping().changes }}
    where changed_at_position > {{ position }}
{% endmacro %}


{#- DuckDB skips whole blocks of a table for constants, but reads them all for a subquery. -#}
{% macro describe_changed_groups(groups, position) %}
    select
        count(*) as group_count,
        case when typeof(min(changed_group)) in ('DATE', 'TIMESTAMP', 'INTEGER', 'BIGINT') then concat(
            'between ', typeof(min(changed_group)), ' ', chr(39), min(changed_group), chr(39),
            ' and ', typeof(min(changed_group)), ' ', chr(39), max(changed_group), chr(39)
        ) end as span,
        {%- if config.meta_get('loads') %}
            (
                select string_agg(distinct load_id, ', ') from {{ ref(config.meta_get('loads')) }}
                where changed_at_position > {{ position }}
                having count(distinct load_id) <= 1000
            ) as load_ids,
        {%- endif %}
        exists ({{ entry_to_check(this) }}) as is_asked_for
    from {{ groups }}
{% endmacro %}
