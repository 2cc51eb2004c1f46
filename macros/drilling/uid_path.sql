{#- A WITSML uid is unique only within its parent and matches in any case, so a key is the path of
    uids down to the object. The standard allows no space in a uid. A null uid is left out. -#}
{% macro uid_path() -%}
    lower(concat_ws(' / ', {{ varargs | join(', ') }}))
{%- endmacro %}
