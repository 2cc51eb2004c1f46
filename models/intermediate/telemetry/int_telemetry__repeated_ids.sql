-- A run redoes every hour that holds a copy of a new id, so ids that never repeat keep runs quick.
{{ by_group('id_hash', changes_in='int_telemetry__ids') }}

with copies as (
    select * from {{ ref('int_telemetry__ids') }}
    where {{ in_changed_groups() }}
),

repeated as (
    select
        id_hash,
        max(changed_at_position) as changed_at_position
    from copies
    group by id_hash
    having count(*) > 1
)

select distinct
    copies.id_hash,
    copies.load_id,
    copies.hour_start,
    repeated.changed_at_position
from copies
inner join repeated on copies.id_hash = repeated.id_hash
