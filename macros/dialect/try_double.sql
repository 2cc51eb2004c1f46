{#- The finite number that a text spells in plain decimal digits, or null. Left to themselves, the
    engines disagree on '', 'NaN', '1_000', '1d', '1d2' and '0x1p3'. -#}
{% macro try_double(text) -%}
    {{ return(adapter.dispatch('try_double')(text)) }}
{%- endmacro %}

{% macro default__try_double(text) -%}
    case
        when translate(trim({{ text }}), '0123456789+-.eE', '') = ''
            and abs(try_cast({{ text }} as double)) <= 1.7976931348623157e308
            then try_cast({{ text }} as double)
    end
{%- endmacro %}

{% macro sqlserver__try_double(text) -%}
    case
        when trim({{ text }}) not like '%[^-0-9+.eE]%' and {{ text }} like '%[0-9]%'
            then try_cast({{ text }} as float)
    end
{%- endmacro %}
