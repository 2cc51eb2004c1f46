select
    load_id,
    trajectory_number,
    {{ uid_path('well_uid', 'wellbore_uid', 'trajectory_uid') }} as trajectory_key,
    {{ uid_path('well_uid', 'wellbore_uid') }} as wellbore_key,
    lower(well_uid) as well_uid,
    well_name,
    lower(wellbore_uid) as wellbore_uid,
    wellbore_name,
    lower(trajectory_uid) as trajectory_uid,
    trajectory_name,
    service_company,
    azimuth_reference,
    item_state
from {{ live_rows(source('drilling', 'trajectories')) }}
