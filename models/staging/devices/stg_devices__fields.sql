select
    load_id,
    line_number,
    record_number,
    device_type,
    device_id,
    reading_at,
    field_position,
    field_name,
    field_role,
    field_text,
    -- Devices write the largest double to mean a fault, and scaling it would overflow.
    case when abs(field_number) <= 1e200 then field_number end as field_number,
    -- <pressure>4.2</pressure> is a pressure: as `text`, all of a file's tags would be one metric.
    coalesce(case when field_name = 'text' then xml_tag end, field_name) as own_name,
    lower(device_type) as type_key,
    lower(field_name) as field_key
from {{ live_rows(source('devices', 'fields')) }}
