{#- Makes a model incremental, one group at a time. `group_column` is never null, and a group's
    rows depend on no other group's. `changes` names a model with that column and
    changed_at_position. The model filters with in_changed_groups() and selects build_stamp(). -#}
{% macro rebuild_by(group_column, changes) -%}
    {{- config(
        materialized='table' if target.type == 'spark' else 'incremental',
        incremental_strategy='delete+insert',
        unique_key=group_column,
        on_schema_change='append_new_columns',
        pre_hook="{{ delete_changed_groups() }}",
        meta={'changes': changes},
    ) -}}
    {%- do ref(changes) -%}
    {%- do ref('stg_lake__commits') -%}
{%- endmacro %}


{% macro in_changed_groups(column=none) -%}
    {%- if is_incremental() -%}
        {%- set group_column = config.get('unique_key') -%}
        {{ column or group_column }} in (
            select changes.{{ group_column }}
            from {{ ref(config.meta_get('changes')) }} as changes
            where changes.changed_at_position > (
                select coalesce(max(commits.ledger_position), 0)
                from {{ ref('stg_lake__commits') }} as commits
                where {{ stamp_of('commits') }} in (select build_stamp from {{ this }})
            )
        )
    {%- else -%}
        1 = 1
    {%- endif -%}
{%- endmacro %}


{#- delete+insert alone would keep a group that has no rows left. Rows built by other SQL or from
    another lake all go, and an empty table is then rebuilt whole. -#}
{% macro delete_changed_groups() -%}
    {%- if is_incremental() -%}
        delete from {{ this }}
        where exists (
            select 1
            from (select distinct build_stamp from {{ this }}) as stamps
            where stamps.build_stamp not in (
                select {{ stamp_of('commits') }} from {{ ref('stg_lake__commits') }} as commits
            )
        );
        delete from {{ this }} where {{ in_changed_groups() }}
    {%- endif -%}
{%- endmacro %}
