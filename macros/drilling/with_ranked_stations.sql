{#- `ranked`: every file's stations, and whether each counts. int_drilling__stations and the trace
    of fct_trajectory_stations both read this. -#}
{% macro with_ranked_stations() -%}
    with stations as (
        select
            stations.*,
            trajectories.trajectory_key,
            coalesce({{ to_the_micrometre('stations.md_m') }}, stations.md) as depth,
            -- A depth in an unknown unit is compared only with its like, and sorts after the others.
            case
                when stations.md_m is null then concat('?', lower(coalesce(stations.md_unit, '')))
                else ''
            end as unknown_unit
        from {{ ref('stg_drilling__stations') }} as stations
        inner join {{ ref('stg_drilling__trajectories') }} as trajectories
            on stations.load_id = trajectories.load_id
                and stations.trajectory_number = trajectories.trajectory_number
        where stations.md is not null
    ),

    compared as (
        select
            *,
            max(load_id) over (partition by trajectory_key, station_uid) as last_load_of_uid,
            max(load_id) over (partition by trajectory_key, unknown_unit, depth) as last_load_at_depth,
            row_number() over (
                partition by trajectory_key, station_uid, unknown_unit, depth
                order by load_id desc, trajectory_number desc, record_number desc
            ) as recency
        from stations
    ),

    ranked as (
        select
            *,
            case
                when recency = 1
                    and load_id = last_load_at_depth
                    and (station_uid is null or load_id = last_load_of_uid)
                    then 1
                else 0
            end as is_current
        from compared
    )
{%- endmacro %}
