with loaded as (
    select
        area,
        load_id,
        reason,
        recorded_at,
        rows_stored,
        rows_loaded + rows_rejected as rows_staged,
        coalesce(rows_read, rows_loaded + rows_rejected) as rows_read
    from {{ ref('stg_lake__loads') }}
    where status = 'loaded'
),

-- No model reads the clock. A run notes it when a source falls late, and when it no longer is.
deliveries as (
    select
        folder as area,
        reason as missed_time,
        row_number() over (partition by folder order by ledger_position desc) as newness
    from {{ ref('stg_lake__entries') }}
    where status = 'clock'
)

select
    area,
    {{ as_text("'no_rows'") }} as kind,
    load_id,
    {{ as_text("'It has no rows.'") }} as detail,
    {{ as_text("'Check the export that made it. To dismiss this, withdraw the file.'") }} as advice
from loaded
-- Release 0.1.0 left recorded_at null, and stored a WITSML header without counting it as a row.
where rows_read = 0 and rows_staged = 0 and (rows_stored = 0 or recorded_at is not null)

union all

select
    area,
    'reload_failed' as kind,
    load_id,
    concat('It could not be read again, so its earlier rows still count: ', reason) as detail,
    concat('If those rows are wrong, run `filemart withdraw ', load_id, '`.') as advice
from loaded
where reason <> 'its original is no longer kept'

union all

select
    area,
    'not_read_again' as kind,
    min(load_id) as load_id,
    concat(
        'The source was edited, and the originals of this file and perhaps others are no longer ',
        'kept. Their rows count as they were read, so a new column is empty in them.'
    ) as detail,
    'If you have such a file, drop it again and run `filemart reload FILE`.' as advice
from loaded
where reason = 'its original is no longer kept'
group by area

union all

select
    area,
    'rows_unaccounted' as kind,
    load_id,
    concat(
        'It has ', rows_read, ' records, but ', rows_staged, ' were loaded or rejected.'
    ) as detail,
    concat(
        'Have its loader reject what it leaves out, or take that off file.result.records. ',
        'Then run `filemart reload ', load_id, '`.'
    ) as advice
from loaded
where rows_read <> rows_staged

union all

select
    area,
    'old_file_again' as kind,
    load_id,
    concat(
        'It has the content of load ', first_load_id, ', which load ', correcting_load_id,
        ' has since corrected. The correction stands.'
    ) as detail,
    concat(
        'To restore the older values, run `filemart withdraw ', first_load_id,
        '`, then `filemart reload ', load_id, '`. ',
        'To dismiss this, run `filemart withdraw ', load_id, '`.'
    ) as advice
from {{ ref('int_audit__outdated_duplicates') }}

union all

select
    area,
    'missed_delivery' as kind,
    cast(null as bigint) as load_id,
    concat('A file was due by ', missed_time, ', and no new one has loaded.') as detail,
    concat(
        'Ask its sender, unless the file is quarantined. ',
        'If none was due, add the day to seeds/delivery_holidays.csv.'
    ) as advice
from deliveries
where newness = 1 and missed_time is not null
