select
    load_id,
    loaded_at,
    line_number,
    record_number,
    -- A UUID of version 2 is unique by itself, and a trajectory gives no other.
    case
        when witsml_version like '2%' then {{ uid_path(as_text('null'), 'wellbore_uid') }}
        else {{ uid_path('well_uid', 'wellbore_uid') }}
    end as wellbore_key,
    lower(well_uid) as well_uid,
    well_name,
    lower(wellbore_uid) as wellbore_uid,
    wellbore_name,
    lower(parent_wellbore_uid) as parent_wellbore_uid,
    wellbore_status,
    wellbore_purpose,
    wellbore_type,
    wellbore_shape,
    kicked_off_at,
    {{ converted('md', 'md_unit', 'length') }} as md_m,
    {{ converted('tvd', 'tvd_unit', 'length') }} as tvd_m,
    {{ converted('planned_md', 'planned_md_unit', 'length') }} as planned_md_m
from {{ live_rows(source('drilling', 'wellbores')) }}
