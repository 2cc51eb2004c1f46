select
    load_id,
    loaded_at,
    line_number,
    record_number,
    lower(well_uid) as well_uid,
    well_name,
    field_name,
    country,
    operator_name,
    api_number,
    well_status,
    well_purpose,
    time_zone,
    spudded_at,
    {{ converted('water_depth', 'water_depth_unit', 'length') }} as water_depth_m
from {{ live_rows(source('drilling', 'wells')) }}
