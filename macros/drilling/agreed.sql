{#- A column's one value among the group's rows that have any. Null if they differ. -#}
{% macro agreed(column, group) -%}
    case
        when min({{ column }}) over (partition by {{ group }})
            = max({{ column }}) over (partition by {{ group }})
            then max({{ column }}) over (partition by {{ group }})
    end
{%- endmacro %}
