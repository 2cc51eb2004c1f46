-- A file that gives no uid has the wellbore's name in its place. If other files give that well's
-- and wellbore's names to exactly one uid, it is the same wellbore, unless it has its own header.
{{ config(materialized='table') }}

with mentions as (
    select * from {{ ref('stg_drilling__mentions') }}
    where has_well_in_key = 1
),

stated as (
    select * from {{ ref('stg_drilling__stated_aliases') }}
),

namesakes as (
    select
        named.wellbore_key as given_key,
        namesake.wellbore_key,
        namesake.well_uid,
        namesake.wellbore_uid,
        namesake.changed_at_position,
        named.has_header,
        case
            when namesake.is_live = 1 and namesake.wellbore_uid <> namesake.wellbore_name
                and named.well_uid in (named.well_name, namesake.well_uid)
                then 1
            else 0
        end as fits
    from mentions as named
    inner join mentions as namesake
        on named.well_name = namesake.well_name and named.wellbore_name = namesake.wellbore_name
    where named.wellbore_uid = named.wellbore_name
        and named.wellbore_key not in (select stated.given_key from stated)
),

counted as (
    select
        given_key,
        count(distinct case when fits = 1 then wellbore_key end) * (1 - max(has_header)) as choices,
        max(case when fits = 1 then well_uid end) as well_uid,
        max(case when fits = 1 then wellbore_uid end) as wellbore_uid,
        max(case when fits = 1 then wellbore_key end) as wellbore_key,
        max(changed_at_position) as changed_at_position
    from namesakes
    group by given_key
    having max(case when wellbore_key <> given_key then 1 else 0 end) = 1
)

select
    given_key,
    case when choices = 1 then wellbore_key end as known_key,
    case when choices = 1 then well_uid end as known_well_uid,
    case when choices = 1 then wellbore_uid end as known_wellbore_uid,
    changed_at_position as alias_changed_at_position
from counted
union all
select
    given_key,
    max(known_key) as known_key,
    max(known_well_uid) as known_well_uid,
    max(known_wellbore_uid) as known_wellbore_uid,
    0 as alias_changed_at_position
from stated
group by given_key
