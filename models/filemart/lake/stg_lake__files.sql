-- Files go by the dates in their names. One with no date follows the files that arrived before it,
-- so it takes their latest date, and changes its place when one of them comes or goes.
with dated as (
    select
        lake_reads.area,
        lake_reads.load_id,
        lake_reads.read_id,
        lake_reads.is_live,
        lake_reads.changed_at_position,
        described.dated_at,
        case when described.write_mode in ('snapshot', 'replace') then 1 else 0 end as replaces,
        coalesce(described.table_part, '') as table_part,
        coalesce(described.dated_at, lake_reads.loaded_at) as as_of,
        coalesce(
            described.dated_at,
            max(case when lake_reads.is_live = 1 then described.dated_at end) over (
                partition by lake_reads.area order by lake_reads.load_id rows unbounded preceding
            ),
            {{ as_timestamp("'1800-01-01'") }}
        ) as sort_date,
        -- Files of one date correct each other, but those with no date follow one another.
        case when described.dated_at is null then lake_reads.load_id else 0 end as arrival_order,
        max(case when described.dated_at is not null then lake_reads.changed_at_position end) over (
            partition by lake_reads.area order by lake_reads.load_id rows unbounded preceding
        ) as dates_changed_at_position
    from {{ source('loaders', 'files') }} as described
    inner join {{ ref('stg_lake__reads') }} as lake_reads on described.read_id = lake_reads.read_id
),

ranked as (
    select
        *,
        row_number() over (
            partition by area, table_part, sort_date, arrival_order, replaces, is_live
            order by load_id desc
        ) as newness
    from dated
)

select
    area,
    load_id,
    read_id,
    is_live,
    replaces,
    dated_at,
    table_part,
    as_of,
    sort_date,
    arrival_order,
    -- Of two snapshots of one date, the later load is a correction, and only it stands.
    case when replaces * is_live = 1 and newness = 1 then 1 else 0 end as stands,
    changed_at_position,
    case when dated_at is null then coalesce(dates_changed_at_position, 0) else 0 end
        as moved_at_position
from ranked
