{#- Each key's latest row: by `latest_by`, then by its file's date, then by arrival. A deletion
    competes like any other row, so an older update that comes late does not bring its key back. -#}
{% macro merged(table) -%}
    with ranked as (
        select
            live_rows.*,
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
        where {{ in_changed_groups() }}
    )

    select {{ stored_columns(table) | join(', ') }}
    from ranked
    where filemart_rank = 1
    {%- if table.deleted_when %}
        and case when (
            {{ table.deleted_when }}
        ) then 1 else 0 end = 0
    {%- endif %}
{%- endmacro %}


{#- The files that count, numbered by their dates and then by arrival. -#}
{% macro file_order(table) -%}
    select
        load_id as filemart_load_id,
        row_number() over (order by sort_date, arrival_order, load_id) as filemart_order
    from {{ ref('stg_loaders__files') }}
    where area = '{{ table.area }}' and is_live = 1
{%- endmacro %}
