-- A trajectory grows over several files. A later file replaces the stations whose uid or depth it
-- repeats. Within one file only an exact repeat of both is dropped.
{{ with_ranked_stations() }}

select
    trajectory_key,
    row_number() over (
        partition by trajectory_key
        order by unknown_unit, depth, load_id, trajectory_number, record_number
    ) as station_number,
    station_uid,
    station_type,
    station_status,
    surveyed_at,
    md,
    md_unit,
    md_m,
    tvd_m,
    inclination_deg,
    azimuth_deg,
    north_m,
    east_m,
    load_id,
    line_number
from ranked
where is_current = 1
