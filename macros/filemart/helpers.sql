{# What the models of several areas share. #}

{#- From 0 to 100; null where there is nothing to divide by. -#}
{% macro percent(part, whole) -%}
    100 * {{ as_double(part) }} / nullif({{ whole }}, 0)
{%- endmacro %}


{#- A setting that names several things may name one without brackets. -#}
{% macro as_list(names) -%}
    {{- return([names] if names is string else names or []) -}}
{%- endmacro %}


{#- The last select of a findings model. It reads a CTE that must be named findings. -#}
{% macro as_findings(area, load_id='load_id') -%}
    select
        {{ as_text("'" ~ area ~ "'") }} as area,
        {{ as_text('kind') }} as kind,
        cast({{ load_id }} as bigint) as load_id,
        {{ as_text('detail') }} as detail,
        {{ as_text('advice') }} as advice
    from findings
{%- endmacro %}


{#- A measured value, or null for the huge numbers by which instruments say "no reading", such as
    9.9e37 and the largest 32-bit float. Sums of squares of what is left fit on every engine. -#}
{% macro as_reading(value) -%}
    case when abs({{ value }}) < 1e30 then {{ value }} end
{%- endmacro %}


{#- Whether a reading can have been taken before its file came. A day allows for a local time that
    was taken as UTC. A later one would pass for its device's latest until its date came round. -#}
{% macro is_possible_time(reading_at, loaded_at) -%}
    ({{ reading_at }} <= {{ add_minutes(loaded_at, 24 * 60) }})
{%- endmacro %}


{#- The same, where no reading can be old. A clock that was never set counts from 1970 or 1900. -#}
{% macro is_possible_since_1971(reading_at, loaded_at) -%}
    (year({{ reading_at }}) > 1970 and {{ is_possible_time(reading_at, loaded_at) }})
{%- endmacro %}


{#- The files that have device 7 and no id with leading zeros, where another file has device 007.
    Excel drops such zeros when it saves a file. `deliveries` has a row for each file and device. -#}
{% macro stripped_device_ids(deliveries) -%}
    select
        bare.load_id,
        min(concat('device ', bare.device_id, ', where others have ', padded.device_id)) as example
    from {{ deliveries }} as bare
    inner join (
        select distinct device_type, device_id from {{ deliveries }} where device_id like '0_%'
    ) as padded
        on bare.device_type = padded.device_type
            and {{ id_as_number('bare.device_id') }} = {{ id_as_number('padded.device_id') }}
    where bare.load_id not in (
        select kept.load_id from {{ deliveries }} as kept
        where kept.device_id like '0_%' and {{ id_as_number('kept.device_id') }} is not null
    )
    group by bare.load_id
{%- endmacro %}


{#- Null unless the id is all digits. A hexadecimal one such as 01e5 would pass for a number. -#}
{% macro id_as_number(id) -%}
    case
        when lower({{ id }}) not like '%e%' and {{ id }} not like '%.%' then {{ try_double(id) }}
    end
{%- endmacro %}


{#- A table's or a column's meta, which YAML may give at its top or under `config`. -#}
{% macro meta_of(entry) -%}
    {{- return(dict(entry.get('meta') or {}, **((entry.get('config') or {}).get('meta') or {}))) -}}
{%- endmacro %}


{% macro quoted(names) -%}
    {%- set found = [] -%}
    {%- for name in names -%}
        {%- do found.append(adapter.quote(name)) -%}
    {%- endfor -%}
    {{- return(found) -}}
{%- endmacro %}
