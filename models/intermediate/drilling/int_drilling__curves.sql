{{ config(materialized='table') }}

with curves as (
    select
        *,
        {{ converted('1', 'index_unit', 'length') }} as metres_per_index_unit
    from {{ ref('stg_drilling__log_curves') }}
)

select
    *,
    -- Shared by the files that hold one curve. Indexes in feet and in metres can be compared, but
    -- those in a unit that is no known length only with their like.
    dense_rank() over (
        order by
            log_key, log_pass, block_uid, lower(mnemonic), occurrence,
            case when metres_per_index_unit is null then lower(coalesce(index_unit, '')) else 'm' end
    ) as series_number
from curves
