-- An id comes again when a message is redelivered or corrected, or its counter restarts or sticks.
{{ by_group(
    device_and_id(), changes_in='stg_telemetry__changes', loads_in='int_telemetry__alert_changes'
) }}

-- Most ids come once, and are spared all the sorting below.
with repeated as (
    select
        device_id,
        message_id
    from {{ ref('stg_telemetry__messages') }}
    where {{ in_changed_groups() }}
    group by device_id, message_id
    having count(*) > 1
),

repeats as (
    select
        *,
        dense_rank() over (partition by device_id, message_id order by enqueued_at) as time_number
    from {{ ref('stg_telemetry__messages') }} as deliveries
    where
        {{ in_changed_groups() }}
        and exists (
            select 1 from repeated
            where
                repeated.device_id = deliveries.device_id
                and repeated.message_id = deliveries.message_id
        )
),

compared as (
    select
        *,
        max(time_number) over (partition by device_id, message_id) as times_of_id,
        time_number - lag(time_number) over (
            partition by device_id, message_id, temperature, light, sound order by enqueued_at
        ) as times_since_same_readings,
        min(enqueued_at) over (partition by device_id, message_id, temperature, light, sound)
            as readings_first_at
    from repeats
),

-- A redelivery has the same readings as its id had at its previous time. But an id that comes at
-- over 20 different times is a stuck counter, and each time is a new message.
judged as (
    select
        *,
        max(case when times_since_same_readings = 1 and times_of_id <= 20 then 1 else 0 end)
            over (partition by device_id, message_id, enqueued_at) as is_redelivery,
        dense_rank() over (
            partition by device_id, message_id, enqueued_at, load_id
            order by temperature, light, sound
        ) as version_number
    from compared
),

copies as (
    select
        *,
        max(case when is_redelivery = 0 then enqueued_at end) over (
            partition by device_id, message_id order by enqueued_at rows unbounded preceding
        ) as message_at
    from judged
),

-- A correction wins, even if the readings that it corrected are redelivered after it.
ranked as (
    select
        *,
        count(*) over (partition by device_id, message_id, message_at) as delivery_count,
        max(enqueued_at) over (partition by device_id, message_id, message_at) as last_enqueued_at,
        row_number() over (
            partition by device_id, message_id, message_at order by
                case when enqueued_at in (message_at, readings_first_at) then 0 else 1 end asc,
                load_id desc, line_number desc
        ) as recency
    from copies
)

select
    message_id,
    device_id,
    temperature,
    light,
    sound,
    properties,
    enqueued_at,
    has_possible_time,
    load_id,
    line_number,
    loaded_at,
    message_at,
    last_enqueued_at,
    cast(delivery_count as integer) as delivery_count,
    case when recency = 1 then 1 else 0 end as is_counted,
    case when time_number > 1 and is_redelivery = 0 then 1 else 0 end as reuses_id,
    case when version_number > 1 then 1 else 0 end as conflicts_in_file
from ranked
