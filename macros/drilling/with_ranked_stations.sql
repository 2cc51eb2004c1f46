{#- `ranked`: every file's stations, and whether each counts. A trajectory grows over several files.
    A later file replaces the stations whose uid or depth it repeats. Within one file only an exact
    repeat of both is dropped. fct_trajectory_stations and its trace both read this. -#}
{% macro with_ranked_stations() -%}
    with delivered as (
        select
            trajectories.trajectory_key,
            trajectories.wellbore_key,
            stations.*
        from {{ ref('stg_drilling__stations') }} as stations
        inner join {{ ref('stg_drilling__trajectories') }} as trajectories
            on stations.load_id = trajectories.load_id
                and stations.trajectory_number = trajectories.trajectory_number
        union all
        select * from {{ ref('int_drilling__reported_stations') }}
    ),

    stations as (
        select
            *,
            coalesce({{ to_the_micrometre('md_m') }}, md) as depth,
            -- A depth in an unknown unit is compared only with its like, and sorts after the others.
            case when md_m is null then concat('?', lower(coalesce(md_unit, ''))) else '' end
                as unknown_unit
        from delivered
        where md is not null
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
