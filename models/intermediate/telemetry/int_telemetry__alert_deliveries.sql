{{ by_group('load_id', changes_in='stg_telemetry__changes') }}

with versions as (
    select distinct
        load_id,
        loaded_at,
        device_id,
        message_id,
        enqueued_at,
        has_possible_time,
        temperature,
        light,
        sound
    from {{ ref('stg_telemetry__messages') }}
    where {{ in_changed_groups() }}
),

messages as (
    select
        load_id,
        loaded_at,
        device_id,
        message_id,
        enqueued_at,
        has_possible_time,
        {{ id_as_number('message_id') }} as id_number,
        count(*) as version_count
    from versions
    group by load_id, loaded_at, device_id, message_id, enqueued_at, has_possible_time
)

select
    {{ as_text("'telemetry'") }} as device_type,
    device_id,
    load_id,
    loaded_at,
    max(case when has_possible_time = 1 then enqueued_at end) as newest_reading_at,
    count(case when has_possible_time = 0 then 1 end) as impossible_times,
    count(case when version_count > 1 then 1 end) as conflicts,
    min(case when version_count > 1 then message_id end) as conflicting_id,
    max(case when message_id like '0_%' then id_number end) as highest_padded_id,
    min(case when message_id not like '0_%' then id_number end) as lowest_bare_id
from messages
group by device_id, load_id, loaded_at
