{#- Each group of a source's step, with the ledger positions at which it changed. -#}
{% macro changes_of_step(area, update) -%}
    {%- set table = declared(area, tables_of(area)[0]) -%}
    {%- if table.is_whole -%}
        ({{ snapshot_changes(table) }}) as changes
    {%- elif table.mode == 'append' -%}
        ({{ appended_changes(table) }}) as changes
    {%- else -%}
        (
            select raw_rows.{{ update.record_column }} as {{ update.column }}, changed.changed_at_position
            from {{ table.raw }} as raw_rows
            inner join ({{ ordered_file_changes(table) }}) as changed
                on raw_rows.read_id = changed.read_id
        ) as changes
    {%- endif -%}
{%- endmacro %}


{#- When each read of a file last changed, or took another place among the files. -#}
{% macro ordered_file_changes(table) -%}
    select read_id, changed_at_position from {{ ref('stg_lake__reads') }}
    where area = '{{ table.area }}'
    union all
    select read_id, moved_at_position from {{ ref('stg_lake__files') }}
    where area = '{{ table.area }}'
{%- endmacro %}


{#- A snapshot is compared with its neighbours, so a change reaches back to the one that stands
    before it. The newest snapshot changes only that one, and a late one also those after it.
    A snapshot that takes another place in the order changes them all. -#}
{% macro snapshot_changes(table) -%}
    {%- set files = ref('stg_lake__files') ~ " where area = '" ~ table.area ~ "' and replaces = 1" -%}
    select
        load_id,
        coalesce(
            min(case when stands = 1 then changed_so_far end) over (
                partition by table_part order by sort_date desc, arrival_order desc, stands asc
                rows between unbounded preceding and 1 preceding
            ),
            max(changed_at_position) over (partition by table_part)
        ) as changed_at_position
    from (
        select *, max(changed_at_position) over (
            partition by table_part order by sort_date asc, arrival_order asc, changed_at_position desc
            rows between unbounded preceding and current row
        ) as changed_so_far
        from {{ files }}
    ) as files
    union all
    select load_id, max(moved_at_position) over (partition by table_part) from {{ files }}
{%- endmacro %}
