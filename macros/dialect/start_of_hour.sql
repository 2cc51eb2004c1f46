{#- A timestamp without its minutes and seconds. -#}
{% macro start_of_hour(moment) -%}
    {{ return(adapter.dispatch('start_of_hour')(moment)) }}
{%- endmacro %}

{% macro default__start_of_hour(moment) -%}
    date_trunc('hour', {{ moment }})
{%- endmacro %}

{% macro sqlserver__start_of_hour(moment) -%}
    dateadd(hour, datepart(hour, {{ moment }}), cast(cast({{ moment }} as date) as datetime2(6)))
{%- endmacro %}

{% macro spark__start_of_hour(moment) -%}
    cast(date_trunc('hour', {{ moment }}) as timestamp_ntz)
{%- endmacro %}
