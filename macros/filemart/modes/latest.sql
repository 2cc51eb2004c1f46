{# The modes in which a later row takes the place of an earlier one. #}

{#- Each key's latest row: by `latest_by`, then by its file's date, then by arrival. A deletion
    competes like any other row, so an older update that comes late does not bring its key back. -#}
{% macro merged(table) -%}
    {{ with_ranked_versions(table, in_changed_groups()) }}

    select {{ stored_columns(table) | join(', ') }}
    from ranked
    where filemart_rank = 1{{ ' and filemart_is_deletion = 0' if table.deleted_when }}
{%- endmacro %}


{#- `ranked`: every row of each key that is `wanted`, with the latest at filemart_rank 1. The trace
    reads this too. -#}
{% macro with_ranked_versions(table, wanted) -%}
    with ranked as (
        select
            live_rows.*,
            {%- if table.deleted_when %}
            case when (
                {{ table.deleted_when }}
            ) then 1 else 0 end as filemart_is_deletion,
            {%- endif %}
            row_number() over (
                partition by {{ table.key | join(', ') }}
                order by
                    {%- if table.latest_by != 'load_id' %}
                        {%- for name in quoted(as_list(table.latest_by)) %}
                    case when {{ name }} is null then 1 else 0 end, {{ name }} desc,
                        {%- endfor %}
                    coalesce(files.filemart_order, 0) desc,
                    {%- endif %}
                    load_id desc, line_number desc
            ) as filemart_rank
        from {{ live_rows(table.raw) }}
        left join ({{ file_order(table) }}) as files on load_id = files.filemart_load_id
        where {{ wanted }}
    )
{%- endmacro %}


{#- The files that count, numbered by their dates and then by arrival. -#}
{% macro file_order(table) -%}
    select
        load_id as filemart_load_id,
        row_number() over (order by sort_date, arrival_order, load_id) as filemart_order
    from {{ ref('stg_lake__files') }}
    where area = '{{ table.area }}' and is_live = 1
{%- endmacro %}


{#- For each value of the `per` columns, the rows of the latest file that has it. Rows have no
    period only if their file could not be read again after `per` was changed. They all stay. -#}
{% macro newest_periods(table) -%}
    {%- set period = table.per | join(', ') -%}
    with ordered as (
        select live_rows.*, files.filemart_order
        from {{ live_rows(table.raw) }}
        inner join ({{ file_order(table) }}) as files on load_id = files.filemart_load_id
        where {{ in_changed_groups() }}
    ),

    latest as (
        select max(filemart_order) as filemart_order
            {%- for name in table.per %}, {{ name }} as filemart_period_{{ loop.index }}{% endfor %}
        from ordered
        group by {{ period }}
    ),

    standing as (
        select ordered.*
        from ordered
        left join latest on ordered.filemart_order = latest.filemart_order
            {%- for name in table.per %} and ordered.{{ name }} = latest.filemart_period_{{ loop.index }}{% endfor %}
        where latest.filemart_order is not null
            {%- for name in table.per %} or ordered.{{ name }} is null{% endfor %}
    )

    {{ last_line_of_each_key(table, 'standing') }}
{%- endmacro %}


{#- The rows of the newest file, or of each period's newest where the path names the period. Such a
    file replaces the one before it even if it has no rows. -#}
{% macro newest_files(table) -%}
    with standing as (
        select * from {{ live_rows(table.raw) }}
        where {{ in_changed_groups() }} and load_id in (
            select load_id from {{ standing_snapshots() }} where next_load_id is null
        )
    )

    {{ last_line_of_each_key(table, 'standing') }}
{%- endmacro %}


{#- With no key, equal rows all count. -#}
{% macro last_line_of_each_key(table, rows) -%}
    select {{ stored_columns(table) | join(', ') }}
    {%- if table.key %}
    from (
        select *, row_number() over (
            partition by load_id, {{ (table.per + table.key) | unique | join(', ') }}
            order by line_number desc
        ) as filemart_rank
        from {{ rows }}
    ) as ranked
    where filemart_rank = 1
    {%- else %}
    from {{ rows }}
    {%- endif %}
{%- endmacro %}
