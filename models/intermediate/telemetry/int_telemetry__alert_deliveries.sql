{{ by_group('load_id', changes_in='stg_telemetry__changes') }}

with messages as (
    select
        *,
        -- A UUID has dashes and is no number, which is much quicker to see than to try.
        case when message_id not like '%-%' then {{ id_as_number('message_id') }} end as id_number
    from {{ ref('stg_telemetry__messages') }}
    where {{ in_changed_groups() }}
)

select
    {{ as_text("'telemetry'") }} as device_type,
    device_id,
    load_id,
    loaded_at,
    max(case when has_possible_time = 1 then enqueued_at end) as newest_reading_at,
    count(distinct case
        when has_possible_time = 0
            then concat(message_id, '|', left({{ as_text('enqueued_at') }}, 19))
    end) as impossible_times,
    max(case when message_id like '0_%' then id_number end) as highest_padded_id,
    min(case when message_id not like '0_%' then id_number end) as lowest_bare_id
from messages
group by device_id, load_id, loaded_at
