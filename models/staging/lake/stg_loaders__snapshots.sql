-- Of two snapshots of one date, the later load is a correction and stands alone.
-- Where files are parts of a table, each part has snapshots of its own.
with ranked as (
    select
        area,
        table_part,
        load_id,
        as_of,
        arrival_order,
        row_number() over (
            partition by area, table_part, as_of, arrival_order order by load_id desc
        ) as newness
    from {{ ref('stg_loaders__files') }}
    where write_mode = 'snapshot' and is_live = 1
)

select
    area,
    load_id,
    as_of,
    row_number() over (
        partition by area, table_part order by as_of, arrival_order
    ) as snapshot_number,
    lag(load_id) over (
        partition by area, table_part order by as_of, arrival_order
    ) as previous_load_id,
    lead(load_id) over (
        partition by area, table_part order by as_of, arrival_order
    ) as next_load_id,
    lead(as_of) over (
        partition by area, table_part order by as_of, arrival_order
    ) as next_as_of
from ranked
where newness = 1
