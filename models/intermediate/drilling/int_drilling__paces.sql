-- The fastest that each depth curve is seen to drill. A quicker step in it starts a new stretch.
{{ by_group('log_key', changes_in='stg_drilling__changes') }}

with steps as (
    select
        log_key,
        series_in_log,
        measured_at,
        reading - {{ previous_reading('reading') }} as step_m,
        {{ previous_reading('measured_at') }} as previous_at
    from {{ ref('int_drilling__readings') }}
    where meaning <> 'rop' and is_too_large = 0 and is_blank = 0 and {{ in_changed_groups() }}
),

timed as (
    select
        *,
        {{ seconds_between('previous_at', 'measured_at') }} as seconds,
        case
            when step_m <= {{ reach_m(seconds_between('previous_at', 'measured_at')) }} then step_m
        end as possible_m
    from steps
),

compared as (
    select
        *,
        possible_m * 3600 / nullif(seconds, 0) as m_per_h,
        {{ previous_reading('possible_m') }} as previous_m
    from timed
)

select
    log_key,
    series_in_log,
    max(case when m_per_h < {{ fastest_m_per_h() }} then m_per_h else {{ fastest_m_per_h() }} end)
        as pace_m_per_h
from compared
-- A fault is one step that stands out. Drilling is a step much like the one before it.
where possible_m > 0 and possible_m <= 3 * previous_m
group by log_key, series_in_log
-- Readings that are a quarter of an hour apart show too little of how fast a rig can go.
having sum(case when seconds < 900 then possible_m end) > {{ joint_m() }}
