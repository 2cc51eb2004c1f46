-- Matches a well of WITSML 2 to one of WITSML 1: the one whose uid is its UUID or its alias.
-- Failing that, the one with its name, by which WITSML 1 identifies a well.
{{ config(materialized='table') }}

with wells as (
    select
        lower(well_uid) as well_uid,
        lower(well_name) as well_name,
        lower(version_1_well_uid) as version_1_uid,
        case when witsml_version like '2%' then 2 else 1 end as major_version
    from {{ live_rows(source('drilling', 'wells')) }}
    union
    select
        well_uid,
        well_name,
        {{ as_text('null') }} as version_1_uid,
        case when has_well_in_key = 1 then 1 else 2 end as major_version
    from {{ ref('stg_drilling__mentions') }}
    where is_live = 1 and well_uid is not null
),

version_2 as (
    select
        well_uid,
        well_name,
        max(version_1_uid) over (partition by well_uid) as version_1_uid
    from wells
    where major_version = 2
),

matches as (
    select
        version_2.well_uid as given_well_uid,
        version_1.well_uid,
        rank() over (
            partition by version_2.well_uid
            order by case
                when version_1.well_uid = version_2.well_uid then 1
                when version_1.well_uid = version_2.version_1_uid then 2
                when version_1.well_uid <> version_1.well_name then 3
                else 4
            end
        ) as place
    from version_2
    inner join wells as version_1
        on version_1.well_uid in (version_2.well_uid, version_2.version_1_uid)
            or (version_2.version_1_uid is null and version_2.well_name = version_1.well_name)
    where version_1.major_version = 1
)

select
    given_well_uid,
    max(well_uid) as version_1_uid
from matches
where place = 1
group by given_well_uid
having min(well_uid) = max(well_uid)
