{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with passes as (
    select * from {{ ref('int_racecar__passes') }}
    where {{ in_changed_groups() }}
),

laps as (
    select
        starts.outing_group,
        starts.outing_id,
        starts.line_id,
        cast(starts.pass_number as integer) as lap_number,
        starts.left_seconds as start_seconds,
        ends.arrived_seconds as end_seconds,
        starts.left_m as start_m,
        ends.arrived_m as end_m,
        ends.arrived_m - starts.left_m as lap_m,
        ends.rested_before - starts.rested_after as rest_seconds,
        ends.jumps - starts.jumps + starts.is_in_gap + ends.is_in_gap as bad_fixes,
        starts.is_slow as starts_slowly,
        ends.is_slow as ends_slowly
    from passes as starts
    inner join passes as ends
        on
            starts.outing_id = ends.outing_id
            and starts.line_id = ends.line_id
            and starts.pass_number + 1 = ends.pass_number
),

ranked as (
    select
        *,
        row_number() over (partition by outing_id order by lap_m) as shortest_first,
        count(*) over (partition by outing_id) as laps_of_all_lines
    from laps
),

-- One line may be missed, or crossed twice a lap, but most lines agree on the track's length.
measured as (
    select
        *,
        lap_m / nullif(max(case
            when {{ is_median('shortest_first', 'laps_of_all_lines') }} then lap_m
        end) over (partition by outing_id), 0) as share_of_track
    from ranked
)

select
    outing_group,
    outing_id,
    line_id,
    lap_number,
    start_seconds,
    end_seconds,
    start_m,
    end_m,
    starts_slowly,
    case when share_of_track between 0.96 and 1.1 then 1 else 0 end as is_once_round,
    case
        when bad_fixes > 0 then 'bad fixes'
        when share_of_track < 0.96 then 'too short'
        when share_of_track > 1.1 then 'too long'
        -- The first lap may be from a standing start.
        when rest_seconds > 2.5 or ends_slowly = 1 or (starts_slowly = 1 and lap_number > 1)
            then 'pits or stop'
    end as invalid_reason
from measured
