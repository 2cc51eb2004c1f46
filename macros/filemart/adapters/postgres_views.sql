{#
    On PostgreSQL, dbt drops a relation that it replaces together with every view that reads it, and
    counts on building those next. `filemart run` builds only what is stale, and leaves a host's views
    alone. So under it, and only then, views are pointed at the new relation and none is dropped.
#}

{% macro postgres__rename_relation(from_relation, to_relation) %}
    {%- if not var('filemart_run', false) -%}
        {%- do dbt.default__rename_relation(from_relation, to_relation) -%}
    {%- elif not to_relation.identifier.endswith('__dbt_backup') -%}
        {%- call statement('rename_relation') -%}
            select filemart_sql.put_in_place(
                '{{ dbt.escape_single_quotes(from_relation | string) }}',
                '{{ dbt.escape_single_quotes(to_relation.identifier) }}'
            )
        {%- endcall -%}
    {%- endif -%}
{% endmacro %}


{# Told which views read which relations, dbt would assume that it had dropped those views. #}
{% macro postgres__get_relations() %}
    {{- return([] if var('filemart_run', false) else dbt.postgres__get_relations()) -}}
{% endmacro %}


{% macro postgres__reset_csv_table(model, full_refresh, old_relation, agate_table) %}
    {%- if not (full_refresh and var('filemart_run', false)) -%}
        {{ return(dbt.default__reset_csv_table(model, full_refresh, old_relation, agate_table)) }}
    {%- endif -%}
    {%- set old, new = make_backup_relation(this, 'table'), make_intermediate_relation(this) -%}
    {#- dbt makes a seed only under its own name, so the old one steps aside meanwhile. -#}
    {%- do dbt.default__rename_relation(this, old) -%}
    {%- set sql = create_csv_table(model, agate_table) -%}
    {%- do dbt.default__rename_relation(this, new) -%}
    {%- do dbt.default__rename_relation(old, this) -%}
    {%- do dbt.rename_relation(new, this) -%}
    {{- return(sql) -}}
{% endmacro %}
