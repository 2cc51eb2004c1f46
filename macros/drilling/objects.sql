{#- The key of a row of the source drilling.objects. Every daily report may have the same name, so
    an object with no uid is known by its name, time and text, or else by its place in its file. -#}
{% macro object_key() -%}
    {%- set stand_in -%}
        coalesce(
            nullif(concat_ws(' ', object_name, object_time, left(object_text, 100)), ''),
            concat('#', load_id, '.', object_number)
        )
    {%- endset -%}
    {{ uid_path(
        'well_uid', "coalesce(wellbore_uid, '')", 'object_type', 'parent_uid',
        'coalesce(object_uid, ' ~ stand_in ~ ')'
    ) }}
{%- endmacro %}


{#- Whether an itemState says that its object was only planned or modelled. -#}
{% macro is_plan(item_state) -%}
    (coalesce({{ item_state }}, '') in ('plan', 'model'))
{%- endmacro %}


{#- In a select that groups an object's fields, the value of the field at this path. -#}
{% macro field(path, column='field_value') -%}
    max(case when lower(field_path) = '{{ path | lower }}' then {{ column }} end)
{%- endmacro %}


{#- In such a group, the hours between two times. A wrong clock at one end makes them null. -#}
{% macro hours_between_fields(start_path, end_path) -%}
    case
        when {{ field(start_path, 'clock') }} = {{ field(end_path, 'clock') }}
            then {{ seconds_between(field(start_path, 'time_value'), field(end_path, 'time_value')) }} / 3600
    end
{%- endmacro %}
