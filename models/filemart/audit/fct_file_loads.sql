-- Renaming a source records its purged loads again, so a purge's time is that of its first entry.
with purges as (
    select
        load_id,
        min(recorded_at) as purged_at
    from {{ ref('stg_lake__entries') }}
    where status = 'purged'
    group by load_id
),

erasures as (
    select
        load_id,
        rows_erased,
        min(recorded_at) as erased_at
    from {{ ref('stg_lake__entries') }}
    where rows_erased is not null
    group by load_id, rows_erased
)

select
    loads.load_id,
    loads.area,
    loads.folder,
    loads.file_name,
    loads.status,
    coalesce(loads.rows_read, loads.rows_loaded + loads.rows_rejected) as rows_read,
    loads.rows_loaded,
    loads.rows_rejected,
    loads.rows_skipped,
    loads.reason,
    left(loads.file_key, 64) as sha256,
    loads.original_path,
    loads.loaded_at,
    purges.purged_at,
    coalesce(loads.rows_erased, 0) as rows_erased,
    erasures.erased_at
from {{ ref('stg_lake__loads') }} as loads
left join purges on loads.load_id = purges.load_id
left join erasures on loads.load_id = erasures.load_id and loads.rows_erased = erasures.rows_erased
