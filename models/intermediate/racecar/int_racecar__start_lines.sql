{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with scores as (
    select
        outing_id,
        line_id,
        sum(is_once_round) as laps_once_round,
        count(*) - count(invalid_reason) as valid_laps,
        count(invalid_reason) + sum(starts_slowly) as slow_or_invalid,
        max(case when lap_number = 1 then starts_slowly end) as first_starts_slowly,
        max(sum(is_once_round)) over (partition by outing_id) as most_once_round
    from {{ ref('int_racecar__line_laps') }}
    where {{ in_changed_groups() }}
    group by outing_id, line_id
),

-- A log that starts at speed was probably cut at the real line, which is kept unless it loses most
-- laps. Of equally good lines, the first that the car reaches is the nearest to the pits.
ranked as (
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
    where {{ in_changed_groups('tried.outing_group') }}
)

select
    outing_group,
    outing_id,
    line_id,
    circuit_name,
    start_lat,
    start_lon,
    line_width_m
from ranked
where best_first = 1
