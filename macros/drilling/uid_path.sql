{#- A WITSML uid is unique only within its parent and matches in any case, so a key is the path of
    uids down to the object. A null uid is left out. A name that stands in for a uid may hold the
    separator, so its slash becomes %2F. No other name can spell that, since all are in lower case. -#}
{% macro uid_path() -%}
    concat_ws(' / '{% for uid in varargs %}, replace(lower({{ uid }}), ' /', ' %2F'){% endfor %})
{%- endmacro %}


{#- Such a key as a user has typed it in a seed, in any case. -#}
{% macro typed_key(key) -%}
    replace(lower(trim({{ key }})), ' %2f', ' %2F')
{%- endmacro %}


{#- The key of the log that a row of the source drilling.log_curves belongs to. -#}
{% macro log_key() -%}
    {{ uid_path('well_uid', 'wellbore_uid', 'log_type', 'log_uid') }}
{%- endmacro %}
