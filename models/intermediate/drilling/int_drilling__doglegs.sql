-- The angle between the hole's directions at two stations, as the minimum curvature method has it.
with directions as (
    select
        trajectory_key,
        station_number,
        md_m,
        radians(inclination_deg) as inclination,
        radians(coalesce(azimuth_deg, 0)) as azimuth
    from {{ ref('int_drilling__stations') }}
    where md_m is not null
        and inclination_deg is not null
        -- A vertical hole points nowhere, and surveys often leave its azimuth out.
        and (azimuth_deg is not null or inclination_deg = 0)
        and coalesce(station_status, '') <> 'rejected'
),

courses as (
    select
        *,
        md_m - lag(md_m) over (partition by trajectory_key order by station_number) as course_m,
        lag(inclination) over (
            partition by trajectory_key order by station_number
        ) as upper_inclination,
        lag(azimuth) over (partition by trajectory_key order by station_number) as upper_azimuth
    from directions
),

-- The haversine form: the usual arc cosine loses small angles to rounding.
bends as (
    select
        trajectory_key,
        station_number,
        course_m,
        power(sin((inclination - upper_inclination) / 2), 2)
        + sin(inclination) * sin(upper_inclination) * power(sin((azimuth - upper_azimuth) / 2), 2)
            as haversine
    from courses
    where course_m > 1e-6
)

select
    trajectory_key,
    station_number,
    degrees(2 * asin(sqrt(case when haversine < 1 then abs(haversine) else 1 end)))
    * 30 / nullif(course_m, 0) as dogleg_deg_per_30m
from bends
