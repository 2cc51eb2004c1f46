{#- The CTE in_reach: the files that may share a row with a changed one. Times and ids mostly rise
    from file to file, so their ranges spare comparing the rest. -#}
{% macro files_in_reach(raw_table) -%}
    {%- set ranged = declared(raw_table).ranged[:4] -%}
    ranges as (
        select
            {%- for name in ranged %}
            min({{ name }}) as low_{{ loop.index }},
            max({{ name }}) as high_{{ loop.index }},
            max(case when {{ name }} is null then 1 else 0 end) as has_null_{{ loop.index }},
            {%- endfor %}
            load_id
        from {{ live_rows(raw_table) }}
        group by load_id
    ),

    changed as (
        select
            {%- for _ in ranged %}
            min(low_{{ loop.index }}) as low_{{ loop.index }},
            max(high_{{ loop.index }}) as high_{{ loop.index }},
            max(has_null_{{ loop.index }}) as has_null_{{ loop.index }},
            {%- endfor %}
            max(load_id) as last_load_id
        from ranges
        where {{ in_changed_groups() }}
    ),

    in_reach as (
        select ranges.load_id
        from ranges
        cross join changed
        where ranges.load_id <= changed.last_load_id
            {%- for _ in ranged %}
            and (
                (ranges.low_{{ loop.index }} <= changed.high_{{ loop.index }} and ranges.high_{{ loop.index }} >= changed.low_{{ loop.index }})
                or ranges.has_null_{{ loop.index }} + changed.has_null_{{ loop.index }} = 2
            )
            {%- endfor %}
    )
{%- endmacro %}


{#- The CTE compared: each row of those files, beside the same row of the latest earlier file that has
    it. A file's second such row goes with another's second. A file may have gained a column. -#}
{% macro rows_beside_earlier(raw_table) -%}
    {%- set table = declared(raw_table) -%}
    {%- set required = table.required | select('in', table.tracked) | list -%}
    {%- set same_row = 'over (partition by ' ~ (required + ['filemart_copy']) | join(', ') ~ ' order by load_id)' -%}
    numbered as (
        select
            *,
            row_number() over (partition by load_id order by line_number) as filemart_place,
            row_number() over (
                partition by {{ (['load_id'] + required) | join(', ') }} order by line_number
            ) as filemart_copy
        from {{ live_rows(raw_table) }}
        where load_id in (select load_id from in_reach)
            and load_id not in (select load_id from resent)
            and (select count(*) from in_reach) > 1
            {{ 'and 1 = 0' if table.overlap == 'keep' }}
    ),

    sizes as (
        select
            load_id as filemart_load,
            count(*) as filemart_rows,
            count(case when filemart_copy > 1 then 1 end) as filemart_repeats
        from numbered
        group by load_id
    ),

    compared as (
        select
            load_id,
            line_number,
            filemart_place as place,
            filemart_rows as file_rows,
            filemart_repeats as own_repeats,
            case
                when 1 = 1
                {%- for name in table.optional if name in table.tracked %}
                    and (lag(numbered.{{ name }}) {{ same_row }} is null or lag(numbered.{{ name }}) {{ same_row }} = numbered.{{ name }})
                {%- endfor %}
                then lag(load_id) {{ same_row }}
            end as earlier_load_id,
            lag(filemart_place) {{ same_row }} as earlier_place,
            lag(filemart_rows) {{ same_row }} as earlier_rows
        from numbered
        inner join sizes on numbered.load_id = sizes.filemart_load
    )
{%- endmacro %}
