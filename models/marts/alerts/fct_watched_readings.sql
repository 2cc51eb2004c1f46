{{ by_group('hour_start', changes_in='int_alerts__changes') }}

-- Two types of file, or two messages, can report one metric at one instant. The later load wins
-- and, within a load, the reading that meets the condition.
with ranked as (
    select
        condition_id,
        device_id,
        reading_at,
        hour_start,
        reading_value,
        unit,
        is_met,
        load_id,
        row_number() over (
            partition by condition_id, device_id, reading_at
            order by load_id desc, is_met desc, reading_value desc
        ) as preference
    from {{ ref('int_alerts__verdicts') }}
    where {{ in_changed_groups() }}
)

select
    condition_id,
    device_id,
    reading_at,
    hour_start,
    reading_value,
    {{ as_text('unit') }} as unit,
    is_met,
    load_id
from ranked
where preference = 1
