{#- Portland, OR is not Portland, ME. BTS's own names have the state; an edited file's may not. -#}
{% macro city_with_state(city, state) -%}
    case
        when {{ city }} like '%,%'
            then trim(replace(replace(replace({{ city }}, '  ', ' '), ', ', ','), ',', ', '))
        when trim({{ city }}) <> '' and trim({{ state }}) <> ''
            then concat(trim({{ city }}), ', ', upper(trim({{ state }})))
        else nullif(trim({{ city }}), '')
    end
{%- endmacro %}
