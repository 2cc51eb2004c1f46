-- Files go by the dates in their names. One with no date follows the files that arrived before it,
-- so it takes their latest date, and changes its place when one of them comes or goes.
with files as (
    select
        lake_reads.area,
        lake_reads.load_id,
        lake_reads.read_id,
        lake_reads.loaded_at,
        lake_reads.is_live,
        lake_reads.changed_at_position,
        described.write_mode,
        described.dated_at,
        described.table_part,
        max(case when lake_reads.is_live = 1 then described.dated_at end) over (
            partition by lake_reads.area order by lake_reads.load_id rows unbounded preceding
        ) as latest_date,
        max(case when described.dated_at is not null then lake_reads.changed_at_position end) over (
            partition by lake_reads.area order by lake_reads.load_id rows unbounded preceding
        ) as dates_changed_at_position
    from {{ source('loaders', 'files') }} as described
    inner join {{ ref('stg_lake__reads') }} as lake_reads on described.read_id = lake_reads.read_id
)

select
    area,
    load_id,
    read_id,
    is_live,
    write_mode,
    dated_at,
    coalesce(table_part, '') as table_part,
    coalesce(dated_at, loaded_at) as as_of,
    coalesce(dated_at, latest_date, {{ as_timestamp("'1800-01-01'") }}) as sort_date,
    -- Files of one date correct each other, but those with no date follow one another.
    case when dated_at is null then load_id else 0 end as arrival_order,
    changed_at_position,
    case when dated_at is null then coalesce(dates_changed_at_position, 0) else 0 end
        as moved_at_position
from files
