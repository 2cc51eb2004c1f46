-- A hole never gets shorter, so only depth beyond the deepest so far is made: tripping and reaming
-- are not. The first day counts from its own shallowest reading.
with days as (
    select
        *,
        max(deepest_m) over (
            partition by wellbore_key order by drilling_date
            rows between unbounded preceding and current row
        ) as depth_reached_m,
        max(deepest_m) over (
            partition by wellbore_key order by drilling_date
            rows between unbounded preceding and 1 preceding
        ) as reached_before_m
    from {{ ref('int_drilling__days') }}
)

select
    days.wellbore_key,
    days.drilling_date,
    wellbores.well_uid,
    wellbores.wellbore_uid,
    wellbores.well_name,
    wellbores.wellbore_name,
    days.depth_reached_m,
    case
        when days.deepest_m is not null
            then days.depth_reached_m - coalesce(days.reached_before_m, days.shallowest_m)
    end as metres_made,
    days.avg_rop_m_per_h
from days
inner join {{ ref('dim_wellbores') }} as wellbores on days.wellbore_key = wellbores.wellbore_key
