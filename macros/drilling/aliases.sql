{#- The key of the wellbore that a row of a raw table names. In WITSML 2 a trajectory names only its
    wellbore's UUID, which is unique by itself. So that version's headers leave out the well too. -#}
{% macro given_key(table=none) -%}
    {%- set well_uid = "case when witsml_version like '2%' then null else well_uid end" -%}
    {{ uid_path(well_uid if table == 'wellbores' else 'well_uid', 'wellbore_uid') }}
{%- endmacro %}


{#- 0 for such a key of version 2, and 1 for one that starts with a well's uid or name. -#}
{% macro has_well_in_key(key, wellbore_uid) -%}
    case when {{ key }} = {{ uid_path(as_text('null'), wellbore_uid) }} then 0 else 1 end
{%- endmacro %}


{#- A raw table's rows. Where they name a wellbore by an alias, known_key and the known uids are its
    true ones, and otherwise null. -#}
{% macro with_aliases(rows, table=none) -%}
    (
        select * from {{ rows }}
        left join (
            select * from {{ ref('stg_drilling__aliases') }}
            {%- if table in ['wellbores', 'trajectories'] %}
                union all
                select * from {{ ref('stg_drilling__version_2_aliases') }}
            {%- endif %}
        ) as aliases on {{ given_key(table) }} = aliases.given_key
    ) as aliased
{%- endmacro %}


{#- When a raw row last changed, in itself or in the wellbore that it belongs to. -#}
{% macro changed_with_alias() -%}
    case
        when alias_changed_at_position > changed_at_position then alias_changed_at_position
        else changed_at_position
    end
{%- endmacro %}
