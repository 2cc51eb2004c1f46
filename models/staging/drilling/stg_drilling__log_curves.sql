select
    load_id,
    curve_number,
    {{ uid_path('well_uid', 'wellbore_uid', 'log_type', 'log_uid') }} as log_key,
    {{ uid_path('well_uid', 'wellbore_uid') }} as wellbore_key,
    lower(well_uid) as well_uid,
    well_name,
    lower(wellbore_uid) as wellbore_uid,
    wellbore_name,
    log_type,
    lower(log_uid) as log_uid,
    log_name,
    service_company,
    -- A log is one pass. A wellLog has blocks, and several may belong to one pass.
    coalesce(log_pass, block_uid, '1') as log_pass,
    lower(coalesce(block_uid, '')) as block_uid,
    lower(index_type) as index_type,
    index_unit,
    mnemonic,
    occurrence,
    unit,
    curve_description
from {{ live_rows(source('drilling', 'log_curves')) }}
