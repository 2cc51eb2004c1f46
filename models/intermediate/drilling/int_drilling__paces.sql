{{ by_group('log_key', changes_in='stg_drilling__changes') }}

{%- set in_order = 'partition by log_key, series_in_log order by measured_at' %}

with steps as (
    select
        log_key,
        series_in_log,
        measured_at,
        reading - lag(reading) over ({{ in_order }}) as step_m,
        lag(measured_at) over ({{ in_order }}) as previous_at
    from {{ ref('int_drilling__readings') }}
    where meaning <> 'rop' and is_too_large = 0 and is_blank = 0 and {{ in_changed_groups() }}
),

timed as (
    select
        *,
        {{ seconds_between('previous_at', 'measured_at') }} as seconds
    from steps
),

-- A fault is one step that stands out. Drilling is a step much like the one before it.
compared as (
    select
        *,
        lag(case when step_m <= {{ reach_m('seconds') }} then step_m end) over ({{ in_order }})
            as previous_step_m
    from timed
),

drilling as (
    select
        *,
        step_m * 3600 / nullif(seconds, 0) as m_per_h
    from compared
    where step_m > 0 and step_m <= 3 * previous_step_m and step_m <= {{ reach_m('seconds') }}
)

-- Readings that are a quarter of an hour apart show too little of how fast a rig can go.
select
    log_key,
    series_in_log,
    max(case when m_per_h < {{ fastest_m_per_h() }} then m_per_h else {{ fastest_m_per_h() }} end)
        as pace_m_per_h
from drilling
group by log_key, series_in_log
having sum(case when seconds < 900 then step_m end) > {{ joint_m() }}
