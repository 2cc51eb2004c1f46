{#- A timestamp plus a whole number of seconds. -#}
{% macro add_seconds(moment, seconds) -%}
    {{ return(adapter.dispatch('add_seconds')(moment, seconds)) }}
{%- endmacro %}

{% macro default__add_seconds(moment, seconds) -%}
    ({{ moment }} + to_microseconds(cast({{ seconds }} as bigint) * 1000000))
{%- endmacro %}

{#- dateadd takes 32 bits, which in seconds is 68 years. -#}
{% macro sqlserver__add_seconds(moment, seconds) -%}
    {%- set whole = 'cast(' ~ seconds ~ ' as bigint)' -%}
    dateadd(second, cast({{ whole }} % 3600 as int), dateadd(hour, cast({{ whole }} / 3600 as int), {{ moment }}))
{%- endmacro %}

{% macro spark__add_seconds(moment, seconds) -%}
    timestampadd(second, {{ seconds }}, {{ moment }})
{%- endmacro %}
