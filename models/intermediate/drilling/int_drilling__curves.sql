{{ config(materialized='table') }}

-- A file that only adds rows may leave units out. The log's other files give them, if they agree.
with spelt as (
    select
        *,
        coalesce(index_unit, {{ agreed('index_unit', 'log_key, block_uid') }}) as known_index_unit,
        coalesce(unit, {{ agreed('unit', 'log_key, block_uid, lower(mnemonic), occurrence') }})
            as known_unit
    from {{ ref('stg_drilling__log_curves') }}
),

curves as (
    select
        *,
        -- In elapsed time, m is a way to spell minutes.
        case
            when coalesce(index_type, '') <> 'elapsed time'
                then {{ converted('1', 'known_index_unit', 'length') }}
        end as metres_per_index_unit,
        first_value(null_number) over (
            partition by log_key, lower(mnemonic), occurrence
            order by is_described desc, load_id desc, curve_number desc
            rows between unbounded preceding and current row
        ) as latest_null_number
    from spelt
)

select
    load_id,
    curve_number,
    log_key,
    wellbore_key,
    well_uid,
    well_name,
    wellbore_uid,
    wellbore_name,
    log_type,
    log_uid,
    log_name,
    service_company,
    log_pass,
    block_uid,
    index_type,
    known_index_unit as index_unit,
    metres_per_index_unit,
    mnemonic,
    occurrence,
    known_unit as unit,
    curve_description,
    -- A file of data alone leaves it to the log's header, in another file, to say what is null.
    case
        when is_described = 0 and null_number is null then latest_null_number
    end as inherited_null_number,
    -- Shared by the files that hold one curve. Indexes in feet and in metres can be compared, but
    -- those in a unit that is no known length only with their like.
    dense_rank() over (
        order by
            log_key, log_pass, block_uid, lower(mnemonic), occurrence,
            case when metres_per_index_unit is null then lower(coalesce(known_index_unit, '')) end
    ) as series_number
from curves
