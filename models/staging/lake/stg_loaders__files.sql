select
    lake_reads.area,
    lake_reads.load_id,
    lake_reads.file_name,
    lake_reads.is_live,
    lake_reads.changed_at_position,
    files.write_mode,
    files.row_count,
    files.first_row,
    files.last_row,
    coalesce(files.table_part, '') as table_part,
    coalesce(files.dated_at, lake_reads.loaded_at) as as_of,
    -- Snapshots of one date replace each other, but those that arrive together keep their order.
    case when files.dated_at is null then lake_reads.load_id else 0 end as arrival_order
from {{ source('loaders', 'files') }} as files
inner join {{ ref('stg_lake__reads') }} as lake_reads on files.read_id = lake_reads.read_id
