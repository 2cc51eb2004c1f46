with curves as (
    select
        *,
        {{ log_key() }} as log_key
    from {{ with_aliases(live_rows(source('drilling', 'log_curves'))) }}
)

select
    load_id,
    loaded_at,
    curve_number,
    log_key,
    coalesce(known_key, {{ given_key() }}) as wellbore_key,
    coalesce(known_well_uid, lower(well_uid)) as well_uid,
    well_name,
    coalesce(known_wellbore_uid, lower(wellbore_uid)) as wellbore_uid,
    wellbore_name,
    log_type,
    lower(log_uid) as log_uid,
    log_name,
    service_company,
    -- Several blocks of a wellLog may belong to one pass. A log is one, unless its files differ.
    case
        when log_type = 'wellLog'
            or min(log_pass) over (partition by log_key) < max(log_pass) over (partition by log_key)
            then coalesce(log_pass, block_uid, '1')
        else '1'
    end as log_pass,
    lower(coalesce(block_uid, '')) as block_uid,
    lower(index_type) as index_type,
    index_unit,
    mnemonic,
    occurrence,
    unit,
    curve_description,
    {{ try_double('null_value') }} as null_number,
    is_described
from curves
