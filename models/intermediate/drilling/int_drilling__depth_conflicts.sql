-- The pairs of a curve's stretches that cannot both be true.
with stretches as (
    select * from {{ ref('int_drilling__stretches') }}
),

shifts as (
    select -1 as shift
    union all
    select 0 as shift
    union all
    select 1 as shift
),

-- A stretch meets only those of its own block and the two beside it, so that a curve of pure noise
-- costs no more than its length.
neighbours as (
    select
        stretches.*,
        stretches.block_number + shifts.shift as met_block_number
    from stretches
    cross join shifts
),

pairs as (
    select
        deep.log_key,
        deep.series_in_log,
        deep.meaning,
        deep.stretch_number as deep_stretch,
        shallow.stretch_number as shallow_stretch,
        deep.votes as deep_votes,
        shallow.votes as shallow_votes,
        deep.is_peak,
        deep.shows_drilling as deep_shows_drilling,
        shallow.shows_drilling as shallow_shows_drilling,
        {{ seconds_between('deep.first_at', 'deep.last_at') }} as deep_seconds,
        deep.shallowest_m - shallow.shallowest_m as start_apart_m,
        deep.shallowest_m - shallow.deepest_m as apart_m,
        case
            when deep.stretch_number < shallow.stretch_number
                then {{ seconds_between('deep.last_at', 'shallow.first_at') }}
            -- A feed that froze while the rig drilled catches up, and then drills on.
            when deep.deepened_at is not null and shallow.deepened_at is not null
                then {{ seconds_between('shallow.deepened_at', 'deep.first_at') }}
            else {{ seconds_between('shallow.last_at', 'deep.first_at') }}
        end as seconds_apart,
        -- The curve's own pace is no limit to a rig that is seen to drill, nor to a bit on a trip.
        case
            when (deep.shows_drilling = 1 and shallow.shows_drilling = 1)
                or (deep.meaning = 'bit_depth' and shallow.shows_drilling = 0)
                then {{ speed_limit('deep.meaning') }}
            else deep.pace_m_per_h
        end as m_per_h
    from stretches as deep
    inner join neighbours as shallow
        on deep.log_key = shallow.log_key
            and deep.series_in_log = shallow.series_in_log
            and deep.block_number = shallow.met_block_number
    where deep.stretch_number <> shallow.stretch_number
        and deep.deepest_m > shallow.shallowest_m + {{ joint_m() }}
)

-- Both cannot be true if the hole would have got shorter, or the depth changed too fast.
select
    log_key,
    series_in_log,
    deep_stretch,
    shallow_stretch,
    deep_votes,
    shallow_votes,
    deep_shows_drilling,
    case when deep_stretch > shallow_stretch or is_peak = 1 then 1 else 0 end as is_leap,
    -- Drilling is in doubt only if the curve falls above where it began, or after a leap, until it
    -- has lasted for as long as a rig would need to drill that far.
    case
        when deep_shows_drilling = 0 then 1
        when deep_stretch < shallow_stretch and start_apart_m <= {{ joint_m() }} then 0
        when deep_stretch > shallow_stretch
            and apart_m <= {{ reach_m('(seconds_apart + deep_seconds)') }}
            then 0
        else 1
    end as doubts_deep,
    -- The bit may be anywhere above the bottom, and a hole may be plugged back and drilled again.
    case when meaning = 'hole_depth' and shallow_shows_drilling = 0 then 1 else 0 end
        as doubts_shallow
from pairs
where (meaning = 'hole_depth' and deep_stretch < shallow_stretch)
    or apart_m > {{ reach_m('seconds_apart', 'm_per_h') }}
