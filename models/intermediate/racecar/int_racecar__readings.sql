{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

{{ with_ranked_records(in_changed_groups('slots.current_group')) }}

select
    current_group as outing_group,
    load_id,
    line_number,
    sensor,
    reading_time,
    nearest_time,
    cast(reading_number as integer) as reading_number,
    readings_at_time,
    clock_fault,
    lat,
    lon,
    speed,
    revs,
    oil_temp,
    brake_temp
from copies
where newest_first = 1
