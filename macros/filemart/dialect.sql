{# What differs between engines in a model's SQL. #}

{#- Unicode text, in which case matters. Engines spell floats and times differently. -#}
{% macro as_text(value) -%}
    {{ dbt.cast(value, 'varchar') | trim }}
{%- endmacro %}


{#- A 64-bit float. -#}
{% macro as_double(value) -%}
    {{ dbt.cast(value, 'double') | trim }}
{%- endmacro %}


{#- A time to the microsecond, with no zone. -#}
{% macro as_timestamp(value) -%}
    {{ dbt.cast(value, 'timestamp') | trim }}
{%- endmacro %}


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

{% macro postgres__try_double(text) -%}
    filemart_sql.try_double({{ text }})
{%- endmacro %}

{% macro sqlserver__try_double(text) -%}
    case
        when trim({{ text }}) not like '%[^-0-9+.eE]%' and {{ text }} like '%[0-9]%'
            then try_cast({{ text }} as float)
    end
{%- endmacro %}


{#- The time that a text spells as 2024-02-29 23:59:59, or null. Engines differ on other spellings. -#}
{% macro try_timestamp(text) -%}
    {{ return(adapter.dispatch('try_timestamp')(text)) }}
{%- endmacro %}

{% macro default__try_timestamp(text) -%}
    try_cast({{ text }} as {{ engine_type('timestamp') }})
{%- endmacro %}

{% macro postgres__try_timestamp(text) -%}
    filemart_sql.try_timestamp({{ text }})
{%- endmacro %}


{#- The condition that two values are equal or both null, as for a join. Spelt out with `or`, it
    would have DuckDB compare every pair of rows. -#}
{% macro is_same(one, other) -%}
    {{ return(adapter.dispatch('is_same')(one, other)) }}
{%- endmacro %}

{% macro default__is_same(one, other) -%}
    ({{ one }} is not distinct from {{ other }})
{%- endmacro %}

{#- PostgreSQL can hash a join on arrays, in which nulls are equal, but none on `is not distinct`.
    The cases give both arrays one type. -#}
{% macro postgres__is_same(one, other) -%}
    {%- set either = 'then ' ~ one ~ ' else ' ~ other ~ ' end' -%}
    (array[case when true {{ either }}] = array[case when false {{ either }}])
{%- endmacro %}

{% macro sqlserver__is_same(one, other) -%}
    ({{ one }} = {{ other }} or ({{ one }} is null and {{ other }} is null))
{%- endmacro %}


{#- One apostrophe, as text. Some releases of Spark read a doubled one as two strings. -#}
{% macro apostrophe() -%}
    {{ return(adapter.dispatch('apostrophe')()) }}
{%- endmacro %}

{% macro default__apostrophe() -%}
    ''''
{%- endmacro %}

{% macro spark__apostrophe() -%}
    chr(39)
{%- endmacro %}


{#- A 64-bit number for a text, which differs between engines but not between their releases.
    Two texts may share one. -#}
{% macro text_hash(text) -%}
    {{ return(adapter.dispatch('text_hash')(text)) }}
{%- endmacro %}

{#- DuckDB's own md5_number_lower takes over three times as long. -#}
{% macro default__text_hash(text) -%}
    cast(md5_number({{ text }}) >> 64 as ubigint)
{%- endmacro %}

{% macro postgres__text_hash(text) -%}
    cast(cast('x' || left(md5({{ text }}), 16) as bit(64)) as bigint)
{%- endmacro %}

{% macro sqlserver__text_hash(text) -%}
    cast(substring(hashbytes('MD5', {{ text }}), 1, 8) as bigint)
{%- endmacro %}

{% macro spark__text_hash(text) -%}
    xxhash64({{ text }})
{%- endmacro %}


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


{#- A timestamp plus a whole number of minutes. -#}
{% macro add_minutes(moment, minutes) -%}
    {{ return(adapter.dispatch('add_minutes')(moment, minutes)) }}
{%- endmacro %}

{% macro default__add_minutes(moment, minutes) -%}
    ({{ moment }} + to_minutes(cast({{ minutes }} as bigint)))
{%- endmacro %}

{% macro postgres__add_minutes(moment, minutes) -%}
    ({{ moment }} + cast({{ minutes }} as bigint) * interval '1 minute')
{%- endmacro %}

{% macro sqlserver__add_minutes(moment, minutes) -%}
    dateadd(minute, {{ minutes }}, {{ moment }})
{%- endmacro %}

{% macro spark__add_minutes(moment, minutes) -%}
    timestampadd(minute, {{ minutes }}, {{ moment }})
{%- endmacro %}


{#- A timestamp plus a whole number of seconds. -#}
{% macro add_seconds(moment, seconds) -%}
    {{ return(adapter.dispatch('add_seconds')(moment, seconds)) }}
{%- endmacro %}

{% macro default__add_seconds(moment, seconds) -%}
    ({{ moment }} + to_microseconds(cast({{ seconds }} as bigint) * 1000000))
{%- endmacro %}

{% macro postgres__add_seconds(moment, seconds) -%}
    ({{ moment }} + cast({{ seconds }} as bigint) * interval '1 second')
{%- endmacro %}

{#- dateadd takes 32 bits, which in seconds is 68 years. -#}
{% macro sqlserver__add_seconds(moment, seconds) -%}
    {%- set whole = 'cast(' ~ seconds ~ ' as bigint)' -%}
    dateadd(second, cast({{ whole }} % 3600 as int), dateadd(hour, cast({{ whole }} / 3600 as int), {{ moment }}))
{%- endmacro %}

{% macro spark__add_seconds(moment, seconds) -%}
    timestampadd(second, {{ seconds }}, {{ moment }})
{%- endmacro %}


{#- Seconds from one timestamp to another, with their fraction. -#}
{% macro seconds_between(earlier, later) -%}
    {{ return(adapter.dispatch('seconds_between')(earlier, later)) }}
{%- endmacro %}

{% macro default__seconds_between(earlier, later) -%}
    ((epoch_us({{ later }}) - epoch_us({{ earlier }})) / 1e6)
{%- endmacro %}

{% macro postgres__seconds_between(earlier, later) -%}
    cast(extract(epoch from {{ as_timestamp(later) }} - {{ as_timestamp(earlier) }}) as double precision)
{%- endmacro %}

{% macro sqlserver__seconds_between(earlier, later) -%}
    (datediff_big(microsecond, {{ earlier }}, {{ later }}) / 1e6)
{%- endmacro %}

{% macro spark__seconds_between(earlier, later) -%}
    (timestampdiff(microsecond, {{ earlier }}, {{ later }}) / 1e6)
{%- endmacro %}
