select
    load_id,
    trajectory_number,
    {{ uid_path('well_uid', 'wellbore_uid', 'trajectory_uid') }} as trajectory_key,
    coalesce(known_key, {{ uid_path('well_uid', 'wellbore_uid') }}) as wellbore_key,
    coalesce(known_well_uid, lower(well_uid)) as well_uid,
    well_name,
    coalesce(known_wellbore_uid, lower(wellbore_uid)) as wellbore_uid,
    wellbore_name,
    lower(trajectory_uid) as trajectory_uid,
    trajectory_name,
    service_company,
    azimuth_reference,
    item_state
from {{ with_aliases(live_rows(source('drilling', 'trajectories'))) }}
