-- A dated file that is sent again does not undo its correction, nor do several undated ones.
-- Whether the table went back to that state, only its sender knows.
with deliveries as (
    select
        loads.area,
        loads.load_id,
        files.table_part,
        files.load_id as first_load_id,
        left(loads.file_key, 64) as sha256,
        files.dated_at
    from {{ ref('stg_lake__loads') }} as loads
    inner join {{ ref('stg_lake__loads') }} as firsts on loads.file_key = firsts.file_key
    inner join {{ ref('stg_loaders__files') }} as files on firsts.load_id = files.load_id
    where loads.status in ('loaded', 'duplicate')
        and files.write_mode in ('snapshot', 'replace') and files.is_live = 1
),

compared as (
    select
        area,
        load_id,
        first_load_id,
        sha256,
        max(load_id) over (partition by area, table_part, dated_at) as last_load_id,
        max(first_load_id) over (partition by area, table_part, dated_at) as standing_load_id,
        first_value(sha256) over (
            partition by area, table_part, dated_at
            order by first_load_id desc rows unbounded preceding
        ) as standing_sha256
    from deliveries
)

select
    area,
    {{ as_text("'old_snapshot_again'") }} as kind,
    load_id,
    {{ as_text("concat('It is the file of load ', first_load_id, ' again, and load ', "
        ~ "standing_load_id, ' still stands.')") }} as detail,
    {{ as_text("concat('If the table went back to it, drop it with a later date in its name. "
        ~ "To dismiss this, run `filemart withdraw ', load_id, '`.')") }} as advice
from compared
where load_id = last_load_id and sha256 <> standing_sha256
