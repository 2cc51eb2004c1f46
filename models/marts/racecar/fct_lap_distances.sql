{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with marks as (
    select
        marks.outing_group,
        marks.outing_id,
        marks.lap_number,
        marks.mark_number,
        marks.speed_kmh,
        marks.lat,
        marks.lon,
        laps.is_best,
        laps.is_once_round,
        laps.invalid_reason,
        laps.end_m - laps.start_m as lap_m,
        round(case
            when marks.mark_number = 300 then laps.end_seconds else marks.elapsed_seconds
        end - laps.start_seconds, 3) as lap_elapsed_seconds
    from {{ ref('int_racecar__marks') }} as marks
    inner join {{ ref('int_racecar__laps') }} as laps
        on marks.outing_id = laps.outing_id and marks.lap_number = laps.lap_number
    where {{ in_changed_groups('marks.outing_group') }}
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
    case when marks.invalid_reason is null then 1 else 0 end as is_valid,
    marks.outing_group
from marks
left join marks as best
    on
        marks.outing_id = best.outing_id
        and marks.mark_number = best.mark_number
        and marks.is_once_round = 1
        and best.is_best = 1
