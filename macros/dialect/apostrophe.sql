{#- Text of one apostrophe. Spark long read a doubled one as two strings side by side. -#}
{% macro apostrophe() -%}
    {{ return(adapter.dispatch('apostrophe')()) }}
{%- endmacro %}

{% macro default__apostrophe() -%}
    ''''
{%- endmacro %}

{% macro spark__apostrophe() -%}
    chr(39)
{%- endmacro %}
