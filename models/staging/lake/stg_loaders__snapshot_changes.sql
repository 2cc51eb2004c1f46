-- A snapshot is compared with its neighbours, so a change reaches back to the one that stands
-- before it. The newest snapshot changes only that one, and a late one also those after it.
-- A snapshot that takes another place in the order changes them all.
with files as (
    select
        files.area,
        files.table_part,
        files.load_id,
        files.sort_date,
        files.arrival_order,
        files.changed_at_position,
        files.moved_at_position,
        case when files.is_live = 1 and standing.load_id is not null then 1 else 0 end as stands,
        max(files.changed_at_position) over (
            partition by files.area, files.table_part
            order by files.sort_date asc, files.arrival_order asc, files.changed_at_position desc
            rows between unbounded preceding and current row
        ) as changed_so_far
    from {{ ref('stg_loaders__files') }} as files
    left join {{ ref('stg_loaders__snapshots') }} as standing on files.load_id = standing.load_id
    where files.write_mode in ('snapshot', 'replace')
)

select
    load_id,
    coalesce(
        min(case when stands = 1 then changed_so_far end) over (
            partition by area, table_part order by sort_date desc, arrival_order desc, stands asc
            rows between unbounded preceding and 1 preceding
        ),
        max(changed_at_position) over (partition by area, table_part)
    ) as changed_at_position
from files

union all

select
    load_id,
    max(moved_at_position) over (partition by area, table_part) as changed_at_position
from files
