{#- 1 if an earlier file of the group ended at the same reading, so that this one brings no news. -#}
{% macro is_repeat(group) -%}
    case
        when newest_reading_at is not null and row_number() over (
            partition by {{ group }}, newest_reading_at order by loaded_at, load_id
        ) > 1 then 1
        else 0
    end
{%- endmacro %}
