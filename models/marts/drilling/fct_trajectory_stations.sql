{{ with_ranked_stations() }},

-- A vertical hole points nowhere, and surveys often leave its azimuth out.
numbered as (
    select
        *,
        row_number() over (
            partition by trajectory_key
            order by unknown_unit, depth, load_id, trajectory_number, record_number
        ) as station_number,
        radians(inclination_deg) as inclination,
        radians(coalesce(azimuth_deg, 0)) as azimuth,
        case
            when md_m is not null and inclination_deg is not null
                and (azimuth_deg is not null or inclination_deg = 0)
                and coalesce(station_status, '') <> 'rejected' then 1
            else 0
        end as has_direction
    from ranked
    where is_current = 1
),

courses as (
    select
        *,
        md_m - lag(md_m) over (partition by trajectory_key, has_direction order by station_number)
            as course_m,
        lag(inclination) over (partition by trajectory_key, has_direction order by station_number)
            as upper_inclination,
        lag(azimuth) over (partition by trajectory_key, has_direction order by station_number)
            as upper_azimuth
    from numbered
),

-- A dogleg is the angle between the hole's directions at two stations. The usual arc cosine would
-- lose small angles to rounding, so this takes the haversine.
bends as (
    select
        *,
        power(sin((inclination - upper_inclination) / 2), 2)
        + sin(inclination) * sin(upper_inclination) * power(sin((azimuth - upper_azimuth) / 2), 2)
            as haversine
    from courses
),

trajectories as (
    select
        *,
        row_number() over (
            partition by trajectory_key order by load_id desc, trajectory_number desc
        ) as recency
    from {{ ref('stg_drilling__trajectories') }}
)

select
    bends.trajectory_key,
    cast(bends.station_number as integer) as station_number,
    wellbores.wellbore_key,
    wellbores.well_uid,
    wellbores.wellbore_uid,
    coalesce(trajectories.trajectory_uid, 'daily reports') as trajectory_uid,
    case
        when trajectories.trajectory_key is null then 'Daily reports'
        else trajectories.trajectory_name
    end as trajectory_name,
    trajectories.item_state,
    trajectories.service_company,
    trajectories.azimuth_reference,
    bends.station_uid,
    bends.station_type,
    bends.station_status,
    bends.surveyed_at,
    bends.md_m,
    bends.tvd_m,
    bends.inclination_deg,
    bends.azimuth_deg,
    bends.north_m,
    bends.east_m,
    case
        when bends.has_direction = 1 and bends.course_m > 1e-6
            then degrees(2 * asin(sqrt(
                    case when bends.haversine < 1 then abs(bends.haversine) else 1 end
                ))) * 30 / nullif(bends.course_m, 0)
    end as dogleg_deg_per_30m,
    bends.md as file_md,
    bends.md_unit as file_md_unit,
    bends.load_id,
    bends.line_number
from bends
inner join {{ ref('dim_wellbores') }} as wellbores on bends.wellbore_key = wellbores.wellbore_key
left join trajectories
    on bends.trajectory_key = trajectories.trajectory_key and trajectories.recency = 1
