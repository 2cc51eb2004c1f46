-- A file that gives no uid has the wellbore's name in its place. If other files give that well's
-- and wellbore's names to one uid, it is the same wellbore. One with a header stands on its own.
{{ config(materialized='table') }}

with mentions as (
    {%- for table in ['log_curves', 'trajectories', 'objects', 'wellbores'] %}
        {{ 'union all' if not loop.first }}
        select distinct
            {{ uid_path('well_uid', 'wellbore_uid') }} as wellbore_key,
            lower(well_uid) as well_uid,
            lower(wellbore_uid) as wellbore_uid,
            lower(well_name) as well_name,
            lower(wellbore_name) as wellbore_name,
            {{ 1 if table == 'wellbores' else 0 }} as is_header,
            read_id,
            changed_at_position
        from {{ rows_ever_loaded(source('drilling', table)) }}
        where
            well_uid is not null
            {%- if table == 'wellbores' %}
                and coalesce(witsml_version, '') not like '2%'
            {%- endif %}
    {%- endfor %}
),

wellbores as (
    select
        mentions.wellbore_key,
        mentions.well_uid,
        mentions.wellbore_uid,
        mentions.well_name,
        mentions.wellbore_name,
        max(case when live_loads.read_id is null then 0 else mentions.is_header end) as has_header,
        count(live_loads.read_id) as live_files,
        max(mentions.changed_at_position) as changed_at_position
    from mentions
    left join {{ live_loads('drilling', 'wellbores') }} on mentions.read_id = live_loads.read_id
    group by
        mentions.wellbore_key, mentions.well_uid, mentions.wellbore_uid, mentions.well_name,
        mentions.wellbore_name
),

namesakes as (
    select
        named.wellbore_key as named_key,
        namesake.wellbore_key,
        namesake.well_uid,
        namesake.wellbore_uid,
        namesake.changed_at_position,
        named.has_header,
        case
            when namesake.live_files > 0 and namesake.wellbore_uid <> namesake.wellbore_name
                and named.well_uid in (named.well_name, namesake.well_uid)
                then 1
            else 0
        end as fits
    from wellbores as named
    inner join wellbores as namesake
        on named.well_name = namesake.well_name and named.wellbore_name = namesake.wellbore_name
    where named.wellbore_uid = named.wellbore_name
),

counted as (
    select
        named_key,
        count(distinct case when fits = 1 then wellbore_key end) * (1 - max(has_header)) as choices,
        max(case when fits = 1 then well_uid end) as well_uid,
        max(case when fits = 1 then wellbore_uid end) as wellbore_uid,
        max(case when fits = 1 then wellbore_key end) as wellbore_key,
        max(changed_at_position) as changed_at_position
    from namesakes
    group by named_key
    having max(case when wellbore_key <> named_key then 1 else 0 end) = 1
)

select
    named_key,
    case when choices = 1 then wellbore_key end as known_key,
    case when choices = 1 then well_uid end as known_well_uid,
    case when choices = 1 then wellbore_uid end as known_wellbore_uid,
    changed_at_position as alias_changed_at_position
from counted
