with stations as (
    select * from {{ ref('int_drilling__stations') }}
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
    stations.trajectory_key,
    cast(stations.station_number as integer) as station_number,
    wellbores.wellbore_key,
    wellbores.well_uid,
    wellbores.wellbore_uid,
    trajectories.trajectory_uid,
    trajectories.trajectory_name,
    trajectories.item_state,
    trajectories.service_company,
    trajectories.azimuth_reference,
    stations.station_uid,
    stations.station_type,
    stations.station_status,
    stations.surveyed_at,
    stations.md_m,
    stations.tvd_m,
    stations.inclination_deg,
    stations.azimuth_deg,
    stations.north_m,
    stations.east_m,
    doglegs.dogleg_deg_per_30m,
    stations.md as file_md,
    stations.md_unit as file_md_unit,
    stations.load_id,
    stations.line_number
from stations
inner join trajectories
    on stations.trajectory_key = trajectories.trajectory_key and trajectories.recency = 1
inner join {{ ref('dim_wellbores') }} as wellbores
    on trajectories.wellbore_key = wellbores.wellbore_key
left join {{ ref('int_drilling__doglegs') }} as doglegs
    on stations.trajectory_key = doglegs.trajectory_key
        and stations.station_number = doglegs.station_number
