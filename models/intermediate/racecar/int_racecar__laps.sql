-- A lap runs from one pass of a line to the next. Of the lines tried, only the best one's are kept.
{{ config(materialized='table') }}

with passes as (
    select * from {{ ref('int_racecar__passes') }}
),

laps as (
    select
        starts.outing_group,
        starts.outing_id,
        starts.line_id,
        starts.pass_number,
        starts.left_seconds as start_seconds,
        ends.arrived_seconds as end_seconds,
        starts.left_m as start_m,
        ends.arrived_m as end_m,
        ends.rested_before - starts.rested_after as rest_seconds,
        ends.bad_fixes_before - starts.bad_fixes_after as bad_fixes,
        starts.is_in_gap + ends.is_in_gap as ends_in_gaps,
        starts.is_slow as starts_slowly,
        ends.is_slow as ends_slowly,
        row_number() over (partition by starts.outing_id order by ends.arrived_m - starts.left_m)
            as shortest_first,
        count(*) over (partition by starts.outing_id) as laps_of_all_lines
    from passes as starts
    inner join passes as ends
        on
            starts.outing_id = ends.outing_id and starts.line_id = ends.line_id
            and starts.pass_number + 1 = ends.pass_number
    where starts.left_seconds is not null and ends.arrived_seconds is not null
),

-- One line may be missed, or crossed twice a lap, but most lines agree on the track's length.
measured as (
    select
        *,
        (end_m - start_m) / nullif(max(case
            when {{ is_median('shortest_first', 'laps_of_all_lines') }} then end_m - start_m
        end) over (partition by outing_id), 0) as share_of_track
    from laps
),

judged as (
    select
        *,
        cast(row_number() over (partition by outing_id, line_id order by pass_number) as integer)
            as lap_number,
        case when share_of_track between 0.96 and 1.1 then 1 else 0 end as is_once_round,
        case
            when bad_fixes > 0 or ends_in_gaps > 0 then 'bad fixes'
            when share_of_track < 0.96 then 'too short'
            when share_of_track > 1.1 then 'too long'
            -- The first lap may be from a standing start.
            when rest_seconds > 2.5 or ends_slowly = 1 or (starts_slowly = 1 and pass_number > 1)
                then 'pits or stop'
        end as invalid_reason
    from measured
    -- The end of one run, a break and the start of the next are no lap.
    where coalesce(bad_fixes, 0) = 0 or share_of_track >= 0.5
),

scores as (
    select
        outing_id,
        line_id,
        sum(is_once_round) as laps_once_round,
        count(*) - count(invalid_reason) as valid_laps,
        count(invalid_reason) + sum(starts_slowly) as slow_or_invalid,
        max(case when lap_number = 1 then starts_slowly end) as first_starts_slowly,
        max(sum(is_once_round)) over (partition by outing_id) as most_once_round
    from judged
    group by outing_id, line_id
),

-- A log that starts at speed was probably cut at the real line, which is kept unless it loses most
-- laps. Of equally good lines, the first that the car reaches is the nearest to the pits.
start_lines as (
    select
        tried.*,
        row_number() over (
            partition by tried.outing_id
            order by
                case
                    when tried.circuit_name is not null then 0
                    when
                        tried.line_id = 1 and scores.first_starts_slowly = 0
                        and 2 * scores.laps_once_round >= scores.most_once_round
                        then 1
                    else 2
                end,
                coalesce(scores.laps_once_round, 0) desc,
                coalesce(scores.valid_laps, 0) desc,
                coalesce(scores.slow_or_invalid, 0),
                tried.line_id
        ) as best_first
    from {{ ref('int_racecar__lines') }} as tried
    left join scores on tried.outing_id = scores.outing_id and tried.line_id = scores.line_id
)

select
    judged.outing_group,
    judged.outing_id,
    judged.line_id,
    judged.lap_number,
    judged.start_seconds,
    judged.end_seconds,
    judged.start_m,
    judged.end_m,
    judged.is_once_round,
    judged.invalid_reason,
    start_lines.circuit_name,
    start_lines.start_lat,
    start_lines.start_lon
from judged
inner join start_lines
    on judged.outing_id = start_lines.outing_id and judged.line_id = start_lines.line_id
where start_lines.best_first = 1
