select
    device_type,
    device_id,
    metric,
    reading_at,
    {{ start_of_hour('reading_at') }} as hour_start,
    reading_value,
    unit,
    load_id
from {{ ref('fct_device_readings') }}
where {{ has_sound_clock('reading_at', 'loaded_at') }}
