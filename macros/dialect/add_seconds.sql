{#- A timestamp plus a whole number of seconds. -#}
{% macro add_seconds(moment, seconds) -%}
    {{ return(adapter.dispatch('add_seconds')(moment, seconds)) }}
{%- endmacro %}

{% macro default__add_seconds(moment, seconds) -%}
    ({{ moment }} + to_microseconds(cast({{ seconds }} as bigint) * 1000000))
{%- endmacro %}

{% macro sqlserver__add_seconds(moment, seconds) -%}
    dateadd(second, {{ seconds }}, {{ moment }})
{%- endmacro %}

{% macro spark__add_seconds(moment, seconds) -%}
    timestampadd(second, {{ seconds }}, {{ moment }})
{%- endmacro %}
