{#- A timestamp plus a whole number of minutes. -#}
{% macro add_minutes(moment, minutes) -%}
    {{ return(adapter.dispatch('add_minutes')(moment, minutes)) }}
{%- endmacro %}

{% macro default__add_minutes(moment, minutes) -%}
    ({{ moment }} + to_minutes(cast({{ minutes }} as bigint)))
{%- endmacro %}

{% macro sqlserver__add_minutes(moment, minutes) -%}
    dateadd(minute, {{ minutes }}, {{ moment }})
{%- endmacro %}

{% macro spark__add_minutes(moment, minutes) -%}
    timestampadd(minute, {{ minutes }}, {{ moment }})
{%- endmacro %}
