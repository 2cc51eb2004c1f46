with parts as (
    select
        wellbore_key,
        cast(first_at as date) as drilling_date,
        deepest_m,
        metres_made as gained_m,
        case when meaning in ('hole_depth', 'bit_depth') then metres_made end as logged_m,
        {{ as_double('null') }} as reported_m,
        {{ as_double('null') }} as m_per_h
    from {{ ref('int_drilling__progress') }}
    union all
    select
        wellbore_key,
        cast(measured_at as date) as drilling_date,
        null as deepest_m,
        null as gained_m,
        null as logged_m,
        drilled_m as reported_m,
        null as m_per_h
    from {{ ref('int_drilling__reported_depths') }}
    union all
    select
        wellbore_key,
        cast(measured_at as date) as drilling_date,
        null as deepest_m,
        null as gained_m,
        null as logged_m,
        null as reported_m,
        case when meaning = 'rop' and reading > 0 and is_too_large = 0 then reading end as m_per_h
    from {{ ref('int_drilling__readings') }}
),

-- On a day that no log measured, the distance that a report states outranks the gain in its depth.
days as (
    select
        wellbore_key,
        drilling_date,
        max(deepest_m) as deepest_m,
        case
            when count(logged_m) = 0 and count(reported_m) > 0 then sum(reported_m)
            else sum(gained_m)
        end as metres_made,
        avg(m_per_h) as avg_rop_m_per_h
    from parts
    group by wellbore_key, drilling_date
)

-- A hole never gets shorter, so a day of tripping or reaming keeps the depth reached before.
select
    days.wellbore_key,
    days.drilling_date,
    wellbores.well_uid,
    wellbores.wellbore_uid,
    wellbores.well_name,
    wellbores.wellbore_name,
    max(days.deepest_m) over (
        partition by days.wellbore_key order by days.drilling_date
        rows between unbounded preceding and current row
    ) as depth_reached_m,
    {{ to_the_micrometre('days.metres_made') }} as metres_made,
    days.avg_rop_m_per_h
from days
inner join {{ ref('dim_wellbores') }} as wellbores on days.wellbore_key = wellbores.wellbore_key
