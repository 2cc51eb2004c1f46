{#- Every row of the latest version of each file. -#}
{% macro appended(table) -%}
    with files as (
        select load_id, column_names as filemart_columns
        from (
            select load_id, column_names, max(load_id) over (
                partition by coalesce(series_id, load_id)
            ) as latest_load_id
            from {{ ref('stg_lake__reads') }}
            where area = '{{ table.area }}' and is_live = 1
        ) as versions
        where load_id = latest_load_id
    )
    {%- if table.overlap == 'skip' %},

    {{ without_overlap(table) }}
    {%- else %}

    select {{ stored_columns(table) | join(', ') }}
    from {{ live_rows(table.raw) }}
    where load_id in (select load_id from files) and {{ in_changed_groups() }}
    {%- endif %}
{%- endmacro %}


{#- A row counts as often as the file that has it most: a file's second copy of a row is left out if
    an earlier file has a second copy. The loader's filemart_hash covers the items of its lists. -#}
{% macro without_overlap(table) -%}
    {%- set required = ['filemart_hash'] + table.compared | reject('in', table.optional) | list -%}
    {%- set same_row = (required + table.optional) | join(', ') -%}
    {%- set in_first_file -%}
        over (partition by {{ required | join(', ') }}, filemart_like_copy order by load_id rows unbounded preceding)
    {%- endset -%}
    numbered as (
        select
            live_rows.*,
            {%- if table.optional %}
            files.filemart_columns,
            row_number() over (
                partition by live_rows.load_id, {{ required | join(', ') }} order by line_number
            ) as filemart_like_copy,
            {%- endif %}
            row_number() over (
                partition by live_rows.load_id, {{ same_row }} order by line_number
            ) as filemart_copy
        from {{ live_rows(table.raw) }}
        inner join files on live_rows.load_id = files.load_id
        {#- As a plain `in`, DuckDB would hold all the stored rows in memory, not the few new ones. #}
        where case when coalesce(filemart_hash, 0) in (
            select coalesce(filemart_hash, 0) from {{ live_rows(table.raw) }}
            where {{ in_changed_groups() }}
        ) then 1 else 0 end = 1
    ),

    judged as (
        select
            *,
            case
                when min(load_id) over (partition by {{ same_row }}, filemart_copy) < load_id then 1
                {%- if table.optional %}
                -- Where two files have different columns, their rows are compared on those of both.
                when first_value(filemart_columns) {{ in_first_file }} <> filemart_columns
                    {%- for name in table.optional %}
                    and (
                        filemart_columns not like '%,{{ name[1:-1] }},%'
                        or first_value(filemart_columns) {{ in_first_file }} not like '%,{{ name[1:-1] }},%'
                        or {{ is_same('first_value(' ~ name ~ ') ' ~ in_first_file, name) }}
                    )
                    {%- endfor %}
                    then 1
                {%- endif %}
                else 0
            end as filemart_is_repeat
        from numbered
    )

    select {{ stored_columns(table) | join(', ') }}
    from judged
    where filemart_is_repeat = 0 and {{ in_changed_groups() }}
{%- endmacro %}


{#- A file changes with its other versions and, where overlaps are skipped, with any file before it. -#}
{% macro appended_changes(table) -%}
    select
        load_id,
        {% if table.overlap == 'skip' -%}
            max(changed_at_position) over (order by load_id rows unbounded preceding) as
        {% endif -%}
        changed_at_position
    from (
        select
            load_id,
            max(changed_at_position) over (partition by coalesce(series_id, load_id)) as changed_at_position
        from {{ ref('stg_lake__reads') }}
        where area = '{{ table.area }}'
    ) as versions
{%- endmacro %}
