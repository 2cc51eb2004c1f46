select
    load_id,
    loaded_at,
    line_number,
    record_number,
    device_type,
    device_id,
    reading_at,
    field_position,
    field_name,
    field_role,
    field_text,
    field_number,
    -- <pressure>4.2</pressure> is a pressure: as `text`, all of a file's tags would be one metric.
    case when field_name = 'text' then coalesce(xml_tag, field_name) else field_name end as own_name,
    lower(device_type) as type_key,
    lower(field_name) as field_key
from {{ live_rows(source('devices', 'fields')) }}
