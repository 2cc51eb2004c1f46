-- How far each lap strays from the path of the outing's other laps, as into the pit lane.
{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with marks as (
    select
        *,
        lag(east, 1, east) over (partition by outing_id, lap_number order by mark_number)
            as from_east,
        lag(north, 1, north) over (partition by outing_id, lap_number order by mark_number)
            as from_north,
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
),

-- The laps' median place at each mark stands in for a map of the track. It is halfway between two
-- in the middle, or one lap's east could be paired with another's north.
usual as (
    select
        outing_id,
        mark_number,
        usual_seconds,
        laps,
        avg(case when 2 * west_first between laps and laps + 2 then east end) as east,
        avg(case when 2 * south_first between laps and laps + 2 then north end) as north
    from at_speed
    group by outing_id, mark_number, usual_seconds, laps
),

-- A lap that is a little longer or shorter passes a place up to 15 marks sooner or later.
places as (
    select
        usual.*,
        nearby.mark_number as nearby_mark
    from usual
    inner join usual as nearby
        on usual.outing_id = nearby.outing_id and abs(usual.mark_number - nearby.mark_number) <= 15
),

-- By how much each lap misses each place. The path of just two laps runs halfway between them.
distances as (
    select
        marks.outing_group,
        marks.outing_id,
        marks.lap_number,
        max(case when marks.mark_number = places.mark_number then marks.mark_seconds end)
            as mark_seconds,
        max(marks.step_seconds) as step_seconds,
        max(places.usual_seconds) as usual_seconds,
        min(case when places.laps = 2 then 2 else 1 end * {{ metres_from_step(
            '(marks.from_east - places.east)', '(marks.from_north - places.north)',
            '(marks.east - places.east)', '(marks.north - places.north)'
        ) }}) as off_m
    from marks
    inner join places
        on marks.outing_id = places.outing_id and marks.mark_number = places.nearby_mark
    group by marks.outing_group, marks.outing_id, marks.lap_number, places.mark_number
),

-- Most of any lap is on the track, so the mean distance shows how far the GPS wanders.
scattered as (
    select
        *,
        10 * avg(off_m) over (partition by outing_id) as wander_m
    from distances
),

-- A track is up to 15 m wide. Between two fixes or marks, a car that turns at 2 g leaves the
-- straight line by 2.5 m times the square of the seconds.
allowed as (
    select
        *,
        case when wander_m > 15 then wander_m else 15 end
        + 2.5 * (power(step_seconds, 2) + power(usual_seconds, 2)) as allowed_m
    from scattered
)

select
    outing_group,
    outing_id,
    lap_number,
    max(case when off_m > allowed_m then 1 else 0 end) as leaves_track,
    sum(case
        when off_m > allowed_m / 3 and mark_seconds > 2 * usual_seconds then mark_seconds else 0
    end) as pit_lane_seconds
from allowed
group by outing_group, outing_id, lap_number
