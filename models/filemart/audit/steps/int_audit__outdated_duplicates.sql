{{ by_group('load_id', changes_in='int_audit__duplicate_changes') }}

with loaded as (
    select * from {{ ref('stg_lake__loads') }}
    where status = 'loaded'
),

duplicates as (
    select
        copies.load_id,
        copies.area,
        loaded.load_id as first_load_id
    from {{ ref('stg_lake__loads') }} as copies
    inner join loaded on copies.file_key = loaded.file_key
    where copies.status = 'duplicate' and {{ in_changed_groups('copies.load_id') }}
),

spans as (
    select
        area,
        min(first_load_id) as after_load_id,
        max(load_id) as before_load_id
    from duplicates
    group by area
),

firsts as (
    select * from loaded
    where load_id in (select duplicates.first_load_id from duplicates)
),

meanwhile as (
    select loaded.*
    from loaded
    inner join spans on loaded.area = spans.area
    where loaded.load_id > spans.after_load_id and loaded.load_id < spans.before_load_id
),

corrections as (
    {{ corrections_among('firsts', 'meanwhile') }}
)

select
    duplicates.load_id,
    duplicates.area,
    duplicates.first_load_id,
    max(corrections.later_load_id) as correcting_load_id
from duplicates
inner join corrections on duplicates.first_load_id = corrections.earlier_load_id
where corrections.later_load_id < duplicates.load_id
group by duplicates.load_id, duplicates.area, duplicates.first_load_id
