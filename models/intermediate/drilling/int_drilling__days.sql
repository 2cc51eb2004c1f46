with days as (
    select
        wellbore_key,
        cast(measured_at as date) as drilling_date,
        avg(case when meaning = 'rop' and reading > 0 and is_too_large = 0 then reading end)
            as avg_rop_m_per_h
    from {{ ref('int_drilling__readings') }}
    group by wellbore_key, cast(measured_at as date)
),

depths as (
    select
        wellbore_key,
        drilling_date,
        max(deepest_m) as deepest_m,
        sum(metres_made) as metres_made
    from {{ ref('int_drilling__new_hole') }}
    group by wellbore_key, drilling_date
)

select
    days.wellbore_key,
    days.drilling_date,
    depths.deepest_m,
    {{ to_the_micrometre('depths.metres_made') }} as metres_made,
    days.avg_rop_m_per_h
from days
left join depths
    on days.wellbore_key = depths.wellbore_key and days.drilling_date = depths.drilling_date
