{{ by_group('reading_date', changes_in='int_devices__date_changes') }}

{{ with_ranked_readings() }}

select
    readings.device_type,
    readings.device_id,
    readings.metric,
    readings.reading_at,
    readings.reading_value,
    readings.unit,
    readings.reading_date,
    readings.load_id,
    loads.loaded_at,
    readings.device_part,
    case when readings.lowest_in_file < readings.highest_in_file then 1 else 0 end as is_disputed
from readings
inner join {{ ref('stg_devices__loads') }} as loads on readings.load_id = loads.load_id
where readings.recency = 1
