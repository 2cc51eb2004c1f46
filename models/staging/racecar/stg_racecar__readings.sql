select
    load_id,
    line_number,
    {{ outing_slot() }} as outing_slot,
    nullif(outing, '') as outing_folder,
    sensor,
    reading_time,
    nearest_time,
    lat,
    lon,
    speed,
    revs,
    oil_temp,
    brake_temp
from {{ live_rows(source('racecar', 'readings')) }}
