with laps as (
    select
        laps.*,
        judged.is_valid,
        row_number() over (
            partition by laps.outing_id, judged.is_valid
            order by round(laps.end_seconds - laps.start_seconds, 6), laps.lap_number
        ) as quickest_first
    from {{ ref('int_racecar__laps') }} as laps
    inner join {{ ref('agg_laps') }} as judged
        on laps.outing_id = judged.outing_id and laps.lap_number = judged.lap_number
),

marks as (
    select
        marks.outing_group,
        marks.outing_id,
        marks.lap_number,
        marks.mark_number,
        marks.speed_kmh,
        marks.lat,
        marks.lon,
        laps.quickest_first,
        laps.is_once_round,
        laps.is_valid,
        laps.end_m - laps.start_m as lap_m,
        round(case
            when marks.mark_number = 300 then laps.end_seconds else marks.elapsed_seconds
        end - laps.start_seconds, 3) as lap_elapsed_seconds
    from {{ ref('int_racecar__marks') }} as marks
    inner join laps on marks.outing_id = laps.outing_id and marks.lap_number = laps.lap_number
)

-- No two laps measure quite the same, so each that went once round takes the best lap's distances.
select
    marks.outing_id,
    marks.lap_number,
    cast(marks.mark_number as integer) as mark_number,
    round(coalesce(best.lap_m, marks.lap_m) * marks.mark_number / 300, 2) as distance_m,
    case
        when marks.is_once_round = 0 then null
        when marks.mark_number <= 100 then 1
        when marks.mark_number <= 200 then 2
        else 3
    end as sector_number,
    marks.lap_elapsed_seconds,
    round(marks.lap_elapsed_seconds - best.lap_elapsed_seconds, 3) as seconds_off_best,
    round(marks.speed_kmh, 2) as speed_kmh,
    round(marks.lat, 7) as lat,
    round(marks.lon, 7) as lon,
    marks.is_valid,
    marks.outing_group
from marks
left join marks as best
    on
        marks.outing_id = best.outing_id
        and marks.mark_number = best.mark_number
        and marks.is_once_round = 1
        and best.is_valid = 1
        and best.quickest_first = 1
