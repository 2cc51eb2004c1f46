{{ config(materialized='table') }}

-- A report's day is the one in which the middle of its period falls.
with reports as (
    select
        *,
        {{ add_seconds('period_started_at', 'floor(period_seconds / 2)') }} as middle_at
    from {{ ref('int_drilling__reports') }}
    where wellbore_key is not null and not {{ is_plan('item_state') }}
        and period_seconds > 0 and (report_md_m > 0 or drilled_m >= 0)
),

-- A morning report tells of hours that the day's report tells again, so the longer one counts.
longest as (
    select
        wellbore_key,
        load_id,
        middle_at as measured_at,
        case when report_md_m > 0 then report_md_m end as depth_m,
        case when drilled_m >= 0 then drilled_m end as drilled_m
    from reports
    where not exists (
            select 1 from reports as other
            where other.wellbore_key = reports.wellbore_key
                and reports.middle_at between other.period_started_at and other.period_ended_at
                and (
                    other.period_seconds > reports.period_seconds
                    or (
                        other.period_seconds = reports.period_seconds
                        and other.precedence < reports.precedence
                    )
                )
        )
),

-- A report that gives only a distance stands apart, or it would hide the depths on either side.
neighbours as (
    select
        *,
        lag(depth_m) over (partition by wellbore_key, sign(depth_m) order by measured_at)
            as previous_m,
        lead(depth_m) over (partition by wellbore_key, sign(depth_m) order by measured_at) as next_m
    from longest
)

-- A depth is wrong if the next report takes it back, or the hole is known to have been shallower.
select
    wellbore_key,
    load_id,
    measured_at,
    depth_m,
    drilled_m,
    case
        when depth_m > next_m + {{ joint_m() }} and next_m >= coalesce(previous_m, 0) then 1
        when exists (
                select 1 from {{ ref('stg_drilling__known_depths') }} as known
                where known.wellbore_key = neighbours.wellbore_key
                    and neighbours.measured_at < {{ add_minutes('known.measured_at', 1) }}
                    and neighbours.depth_m > known.depth_m + {{ joint_m() }}
            ) then 1
        else 0
    end as is_spike
from neighbours
