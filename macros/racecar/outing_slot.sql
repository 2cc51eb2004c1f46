{#- What a raw reading alone says of its outing: the folder, or else the hour. No folder's key
    starts with a slash. -#}
{% macro outing_slot() -%}
    case
        when outing_key <> '' then outing_key
        else concat('/', left({{ as_text('nearest_time') }}, 13))
    end
{%- endmacro %}
