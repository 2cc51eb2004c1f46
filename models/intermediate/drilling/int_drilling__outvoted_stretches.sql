-- Of two stretches that conflict, the one with more votes against it is wrong.
with conflicts as (
    select * from {{ ref('int_drilling__depth_conflicts') }}
),

sides as (
    select
        log_key,
        series_in_log,
        deep_stretch as stretch_number,
        shallow_votes as votes_against,
        is_leap
    from conflicts
    union all
    select
        log_key,
        series_in_log,
        shallow_stretch as stretch_number,
        deep_votes as votes_against,
        0 as is_leap
    from conflicts
),

stretches as (
    select
        log_key,
        series_in_log,
        stretch_number,
        sum(votes_against) as votes_against,
        max(is_leap) as is_leap
    from sides
    group by log_key, series_in_log, stretch_number
),

-- A depth that was drilled to stands, whatever comes later: the hole may have been plugged back.
verdicts as (
    select
        conflicts.*,
        case
            when shallow.votes_against > deep.votes_against
                then case when conflicts.doubts_shallow = 1 then 'dip' end
            when conflicts.doubts_deep = 0 then null
            when deep.is_leap = 1 then 'spike'
            when conflicts.deep_shows_drilling = 0 and deep.votes_against > shallow.votes_against
                then 'spike'
        end as fault
    from conflicts
    inner join stretches as deep
        on conflicts.log_key = deep.log_key
            and conflicts.series_in_log = deep.series_in_log
            and conflicts.deep_stretch = deep.stretch_number
    inner join stretches as shallow
        on conflicts.log_key = shallow.log_key
            and conflicts.series_in_log = shallow.series_in_log
            and conflicts.shallow_stretch = shallow.stretch_number
),

losers as (
    select
        log_key,
        series_in_log,
        case when fault = 'spike' then deep_stretch else shallow_stretch end as stretch_number,
        fault
    from verdicts
    where fault is not null
)

select
    log_key,
    series_in_log,
    stretch_number,
    max(fault) as fault
from losers
group by log_key, series_in_log, stretch_number
