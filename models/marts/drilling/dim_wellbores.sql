-- A log or a report may arrive before the wellbore's header, so any object that names one counts.
with headers as (
    select * from {{ ref('int_drilling__wellbores') }}
),

wells as (
    select * from {{ ref('dim_wells') }}
),

mentions as (
    select
        wellbore_key,
        well_uid,
        wellbore_uid,
        well_name,
        wellbore_name,
        load_id,
        curve_number as record_number
    from {{ ref('int_drilling__curves') }}
    union all
    select
        wellbore_key,
        well_uid,
        wellbore_uid,
        well_name,
        wellbore_name,
        load_id,
        trajectory_number as record_number
    from {{ ref('stg_drilling__trajectories') }}
    union all
    select
        wellbore_key,
        well_uid,
        wellbore_uid,
        well_name,
        wellbore_name,
        load_id,
        record_number
    from {{ ref('stg_drilling__wellbores') }}
    union all
    select
        wellbore_key,
        well_uid,
        wellbore_uid,
        well_name,
        wellbore_name,
        load_id,
        object_number as record_number
    from {{ ref('stg_drilling__objects') }}
    where wellbore_key is not null
),

-- A file of data alone names nothing, and a trajectory of version 2 no well. Neither may blank what
-- an earlier file said.
ranked as (
    select
        *,
        row_number() over (
            partition by wellbore_key
            order by
                case when wellbore_name is null then 2 when well_name is null then 1 else 0 end,
                load_id desc, record_number desc
        ) as recency
    from mentions
)

select
    ranked.wellbore_key,
    coalesce(headers.well_uid, ranked.well_uid) as well_uid,
    ranked.wellbore_uid,
    coalesce(wells.well_name, headers.well_name, ranked.well_name) as well_name,
    coalesce(headers.wellbore_name, ranked.wellbore_name) as wellbore_name,
    wells.field_name,
    wells.country,
    wells.operator_name,
    wells.well_status,
    wells.spudded_at,
    headers.parent_wellbore_uid,
    headers.wellbore_status,
    headers.wellbore_purpose,
    headers.wellbore_type,
    headers.wellbore_shape,
    headers.kicked_off_at,
    {{ header_depth('headers.md_m') }} as md_m,
    {{ header_depth('headers.tvd_m') }} as tvd_m,
    {{ header_depth('headers.planned_md_m') }} as planned_md_m,
    case when wells.well_uid is null then 0 else 1 end as has_well_header,
    case when headers.wellbore_key is null then 0 else 1 end as has_wellbore_header
from ranked
left join headers on ranked.wellbore_key = headers.wellbore_key
left join wells on coalesce(headers.well_uid, ranked.well_uid) = wells.well_uid
where ranked.recency = 1
