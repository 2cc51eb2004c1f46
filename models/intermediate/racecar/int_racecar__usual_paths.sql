{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with marks as (
    select
        *,
        row_number() over (partition by outing_id, mark_number order by mark_seconds)
            as quickest_first,
        count(*) over (partition by outing_id, mark_number) as all_laps
    from {{ ref('int_racecar__marks') }}
    where {{ in_changed_groups() }} and invalid_reason is null
),

paced as (
    select
        *,
        max(case when {{ is_median('quickest_first', 'all_laps') }} then mark_seconds end)
            over (partition by outing_id, mark_number) as usual_seconds
    from marks
),

-- A car at under half the usual speed may be in the pit lane, so it does not show the track.
at_speed as (
    select
        *,
        row_number() over (partition by outing_id, mark_number order by east) as west_first,
        row_number() over (partition by outing_id, mark_number order by north) as south_first,
        count(*) over (partition by outing_id, mark_number) as laps
    from paced
    where mark_seconds <= 2 * usual_seconds
)

-- Halfway between two in the middle, or one lap's east could be paired with another's north.
select
    outing_group,
    outing_id,
    mark_number,
    usual_seconds,
    laps,
    avg(case when 2 * west_first between laps and laps + 2 then east end) as east,
    avg(case when 2 * south_first between laps and laps + 2 then north end) as north
from at_speed
group by outing_group, outing_id, mark_number, usual_seconds, laps
