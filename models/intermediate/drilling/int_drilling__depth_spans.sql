-- A stretch is a run of a curve's readings, each of which can follow from the one before. A span is
-- a part of a stretch, in one hour and one file, with no step of more than a joint of pipe.
{{ by_group('log_key', changes_in='stg_drilling__changes') }}

{%- set in_order = 'partition by log_key, series_in_log order by measured_at' %}

with steps as (
    select
        *,
        lag(reading) over ({{ in_order }}) - lag(reading, 2) over ({{ in_order }})
            as previous_step_m,
        reading - lag(reading) over ({{ in_order }}) as step_m,
        lead(reading) over ({{ in_order }}) - reading as next_step_m,
        lag(measured_at) over ({{ in_order }}) as previous_at,
        lag(load_id) over ({{ in_order }}) as previous_load_id
    from {{ ref('int_drilling__readings') }}
    where meaning <> 'rop' and is_too_large = 0 and is_blank = 0 and {{ in_changed_groups() }}
),

starts as (
    select
        *,
        case
            when abs(step_m) <= {{ joint_m() }} then 0
            when step_m is null then 1
            when abs(step_m) > {{ reach_m('previous_at', 'measured_at', 'meaning') }} then 1
            -- The bit may go up as well as down, but a hole never gets shorter.
            when meaning = 'bit_depth' then 0
            when step_m < 0 then 1
            -- A step that the next one undoes, or that undoes the last, is a peak or a dip.
            when next_step_m < -{{ joint_m() }} and step_m + next_step_m >= -{{ joint_m() }} then 1
            when previous_step_m < -{{ joint_m() }} and step_m + previous_step_m >= -{{ joint_m() }}
                then 1
            when step_m > {{ lone_step_m('previous_at', 'measured_at') }}
                and step_m > 3 * coalesce(previous_step_m, 0)
                and step_m > 3 * coalesce(next_step_m, 0) then 1
            else 0
        end as starts_stretch,
        case
            when abs(step_m) <= {{ joint_m() }}
                and load_id = previous_load_id
                and {{ start_of_hour('measured_at') }} = {{ start_of_hour('previous_at') }}
                then 0
            else 1
        end as starts_span
    from steps
),

numbered as (
    select
        *,
        sum(starts_stretch) over ({{ in_order }} rows unbounded preceding) as stretch_number,
        sum(starts_span) over ({{ in_order }} rows unbounded preceding) as span_number
    from starts
)

select
    wellbore_key,
    log_key,
    series_in_log,
    meaning,
    load_id,
    cast(stretch_number as bigint) as stretch_number,
    min(mnemonic) as mnemonic,
    min(measured_at) as first_at,
    max(measured_at) as last_at,
    max(case when starts_stretch = 0 and step_m > 0 then measured_at end) as deepened_at,
    max(case when starts_span = 1 then reading end) as first_m,
    min(reading) as shallowest_m,
    max(reading) as deepest_m,
    count(*) as readings
from numbered
group by wellbore_key, log_key, series_in_log, meaning, load_id, stretch_number, span_number
