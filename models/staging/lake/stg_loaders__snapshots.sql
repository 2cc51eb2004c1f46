-- Of two snapshots of one date, the later load is a correction and stands alone.
-- Where the path names a period or part of the table, each has snapshots of its own.
with ranked as (
    select
        area,
        table_part,
        load_id,
        as_of,
        sort_date,
        arrival_order,
        row_number() over (
            partition by area, table_part, sort_date, arrival_order order by load_id desc
        ) as newness
    from {{ ref('stg_loaders__files') }}
    where write_mode in ('snapshot', 'replace') and is_live = 1
)

select
    area,
    load_id,
    as_of,
    row_number() over (
        partition by area, table_part order by sort_date, arrival_order
    ) as snapshot_number,
    lag(load_id) over (
        partition by area, table_part order by sort_date, arrival_order
    ) as previous_load_id,
    lead(load_id) over (
        partition by area, table_part order by sort_date, arrival_order
    ) as next_load_id,
    lead(as_of) over (
        partition by area, table_part order by sort_date, arrival_order
    ) as next_as_of
from ranked
where newness = 1
