-- Matches a wellbore of WITSML 2 to one of WITSML 1: the one whose uid is its UUID. Failing that,
-- the one of the same well whose uid is its alias or, if it has no alias, that has its name.
{{ config(materialized='table') }}

with mentions as (
    select * from {{ ref('stg_drilling__mentions') }}
    where is_live = 1
),

version_2 as (
    select
        mentions.wellbore_key,
        mentions.wellbore_uid,
        mentions.wellbore_name,
        max(mentions.version_1_uid) over (partition by mentions.wellbore_key) as version_1_uid,
        {{ agreed('coalesce(wells.version_1_uid, mentions.well_uid)', 'mentions.wellbore_key') }}
            as well_uid
    from mentions
    left join {{ ref('stg_drilling__version_2_wells') }} as wells
        on mentions.well_uid = wells.given_well_uid
    where mentions.has_well_in_key = 0
),

version_1 as (
    select
        coalesce(aliases.known_key, mentions.wellbore_key) as wellbore_key,
        coalesce(aliases.known_well_uid, mentions.well_uid) as well_uid,
        coalesce(aliases.known_wellbore_uid, mentions.wellbore_uid) as wellbore_uid,
        mentions.wellbore_name
    from mentions
    left join {{ ref('stg_drilling__aliases') }} as aliases
        on mentions.wellbore_key = aliases.given_key
    where mentions.has_well_in_key = 1
),

matches as (
    select
        version_2.wellbore_key as given_key,
        version_1.wellbore_key,
        version_1.well_uid,
        version_1.wellbore_uid,
        rank() over (
            partition by version_2.wellbore_key
            order by case when version_2.wellbore_uid = version_1.wellbore_uid then 1 else 2 end
        ) as place
    from version_2
    inner join version_1
        on version_1.wellbore_uid in (version_2.wellbore_uid, version_2.version_1_uid)
            or version_2.wellbore_name = version_1.wellbore_name
    where case
            when version_2.wellbore_uid = version_1.wellbore_uid
                and version_2.wellbore_uid like '________-____-____-____-____________'
                then 1
            when version_2.version_1_uid <> version_1.wellbore_uid then 0
            when version_2.well_uid = version_1.well_uid then 1
            -- A trajectory names no well, so both the alias and the name must agree.
            when version_2.well_uid is null and version_2.version_1_uid is not null
                and version_2.wellbore_name = version_1.wellbore_name
                then 1
        end = 1
)

select
    given_key,
    max(wellbore_key) as known_key,
    max(well_uid) as known_well_uid,
    max(wellbore_uid) as known_wellbore_uid,
    0 as alias_changed_at_position
from matches
where place = 1
    and given_key not in (
        select stated.given_key from {{ ref('stg_drilling__stated_aliases') }} as stated
    )
group by given_key
having min(wellbore_key) = max(wellbore_key)
