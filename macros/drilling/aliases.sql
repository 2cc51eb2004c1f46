{#- A raw table's rows, with the uids of a wellbore that they give only by name. -#}
{% macro with_aliases(rows) -%}
    (
        select * from {{ rows }}
        left join {{ ref('stg_drilling__aliases') }} as aliases
            on {{ uid_path('well_uid', 'wellbore_uid') }} = aliases.named_key
    ) as aliased
{%- endmacro %}


{#- When a raw row last changed, in itself or in the wellbore that it belongs to. -#}
{% macro changed_with_alias() -%}
    case
        when alias_changed_at_position > changed_at_position then alias_changed_at_position
        else changed_at_position
    end
{%- endmacro %}
