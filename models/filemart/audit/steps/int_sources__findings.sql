with loads as (
    select * from {{ ref('stg_lake__loads') }}
),

-- A new column is reported once, for the first file that has it.
noted as (
    select
        loads.area,
        findings.kind,
        loads.load_id,
        findings.detail,
        findings.advice,
        row_number() over (
            partition by loads.area, findings.kind, findings.detail order by loads.load_id
        ) as times_seen
    from {{ source('loaders', 'findings') }} as findings
    inner join loads on findings.read_id = loads.read_id
    where loads.status = 'loaded'
),

-- An old snapshot that is sent again is a duplicate, and changes nothing. If it was the last to
-- arrive, the table may really have gone back to that state, which only its sender knows.
deliveries as (
    select
        loads.area,
        loads.load_id,
        files.load_id as first_load_id,
        left(loads.file_key, 64) as sha256,
        max(loads.load_id) over (partition by loads.area, files.table_part, files.dated_at)
            as last_load_id,
        max(files.load_id) over (partition by loads.area, files.table_part, files.dated_at)
            as standing_load_id,
        first_value(left(loads.file_key, 64)) over (
            partition by loads.area, files.table_part, files.dated_at
            order by files.load_id desc rows unbounded preceding
        ) as standing_sha256
    from loads
    inner join loads as firsts on loads.file_key = firsts.file_key
    inner join {{ ref('stg_lake__files') }} as files on firsts.load_id = files.load_id
    where loads.status in ('loaded', 'duplicate') and files.replaces = 1 and files.is_live = 1
),

former_sources as (
    select
        loads.area,
        count(*) as files
    from loads
    where
        loads.status = 'loaded'
        and loads.area not in ({{ source_names() }})
        and not exists (
            select 1 from {{ ref('stg_lake__entries') }} as retirements
            where
                retirements.status = 'retired' and retirements.area = loads.area
                and retirements.ledger_position >= loads.changed_at_position
        )
    group by loads.area
)

select
    area,
    kind,
    load_id,
    detail,
    advice
from noted
where times_seen = 1

union all

select
    area,
    'old_snapshot_again' as kind,
    load_id,
    concat(
        'It is the file of load ', first_load_id, ' again, and load ', standing_load_id,
        ' still stands.'
    ) as detail,
    concat(
        'If the table went back to it, drop it with a later date in its name. ',
        'To dismiss this, run `filemart withdraw ', load_id, '`.'
    ) as advice
from deliveries
where load_id = last_load_id and sha256 <> standing_sha256

union all

select
    area,
    'no_source' as kind,
    cast(null as bigint) as load_id,
    concat(
        'The project has no source ', area, ', so no mart has the rows of its ', files,
        case when files = 1 then ' loaded file.' else ' loaded files.' end
    ) as detail,
    concat(
        'If you renamed it, run `filemart rename ', area, ' NEW_NAME`. ',
        'If you removed it, run `filemart retire ', area, '`.'
    ) as advice
from former_sources
