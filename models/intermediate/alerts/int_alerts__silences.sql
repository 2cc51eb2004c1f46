-- Only a silence that a run saw counts: while filemart is stopped, files wait in the landing zone.
with silences as (
    select
        rhythms.device_type,
        rhythms.device_id,
        rhythms.overdue_at,
        rhythms.next_loaded_at,
        rhythms.latest_file_at,
        max(clock.noted_at) as last_noted_at
    from {{ ref('int_alerts__rhythms') }} as rhythms
    inner join {{ ref('stg_alerts__clock') }} as clock on rhythms.overdue_at <= clock.noted_at
    where rhythms.next_loaded_at is null or clock.noted_at < rhythms.next_loaded_at
    group by
        rhythms.device_type, rhythms.device_id, rhythms.overdue_at, rhythms.next_loaded_at,
        rhythms.latest_file_at
)

-- A silence that goes on is known to have lasted until the latest file of any device.
select
    device_type,
    device_id,
    overdue_at,
    next_loaded_at,
    case
        when next_loaded_at is not null then next_loaded_at
        when latest_file_at > last_noted_at then latest_file_at
        else last_noted_at
    end as silent_until
from silences
