select
    load_id,
    line_number,
    trajectory_number,
    record_number,
    lower(station_uid) as station_uid,
    station_type,
    lower(station_status) as station_status,
    surveyed_at,
    {{ recorded('md') }} as md,
    md_unit,
    {{ converted(recorded('md'), 'md_unit', 'length') }} as md_m,
    {{ converted(recorded('tvd'), 'tvd_unit', 'length') }} as tvd_m,
    {{ converted(recorded('inclination'), 'inclination_unit', 'angle') }} as inclination_deg,
    {{ converted(recorded('azimuth'), 'azimuth_unit', 'angle') }} as azimuth_deg,
    {{ converted(recorded('north'), 'north_unit', 'length') }} as north_m,
    {{ converted(recorded('east'), 'east_unit', 'length') }} as east_m
from {{ live_rows(source('drilling', 'stations')) }}
