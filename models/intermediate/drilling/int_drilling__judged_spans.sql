-- A spike is found by the readings on both sides of it. That fails at a curve's ends, and for a
-- small step. So a level at which nothing is drilled must also fit those at which something is.
{{ config(materialized='table') }}

{%- set curve = 'partition by log_key, series_in_log' %}

with spans as (
    select
        *,
        max(deepest_m) over ({{ curve }}, is_spike, level_number) as level_deepest_m
    from {{ ref('int_drilling__levels') }}
),

levels as (
    select
        log_key,
        series_in_log,
        level_number,
        meaning,
        pace,
        min(first_at) as first_at,
        max(last_at) as last_at,
        min(case when deepest_m = level_deepest_m then last_at end) as deepest_at,
        min(shallowest_m) as shallowest_m,
        max(deepest_m) as deepest_m,
        sum(readings) as readings,
        case
            when max(deepest_m) - min(shallowest_m) > {{ joint_m() }} and sum(readings) >= 10 then 1
            else 0
        end as is_drilled
    from spans
    where is_spike = 0
    group by log_key, series_in_log, level_number, meaning, pace
),

{%- set earlier = curve ~ ' order by level_number rows unbounded preceding' %}
{%- set later = curve ~ ' order by level_number desc rows unbounded preceding' %}

compared as (
    select
        *,
        max(case when is_drilled = 1 then deepest_m end) over ({{ earlier }}) as drilled_m,
        max(case when is_drilled = 1 then deepest_at end) over ({{ earlier }}) as drilled_at,
        min(case when is_drilled = 1 then shallowest_m end) over ({{ later }}) as resumed_m,
        min(case when is_drilled = 1 then first_at end) over ({{ later }}) as resumed_at,
        sum(is_drilled * readings) over ({{ curve }}) as drilled_readings
    from levels
),

misfits as (
    select
        *,
        case
            when shallowest_m > drilled_m + {{ at_pace_m('pace', 'drilled_at', 'first_at') }}
                and (resumed_m is null or resumed_m < shallowest_m - {{ joint_m() }})
                then 'spike'
            when meaning <> 'hole_depth' or drilled_m is not null then null
            when deepest_m < resumed_m - {{ at_pace_m('pace', 'last_at', 'resumed_at') }}
                then 'start'
            when shallowest_m > resumed_m + {{ joint_m() }} and readings < drilled_readings
                then 'start'
        end as fault
    from compared
    where is_drilled = 0 and pace > 0
)

select
    spans.log_key,
    spans.wellbore_key,
    spans.series_in_log,
    spans.meaning,
    spans.load_id,
    spans.mnemonic,
    spans.first_at,
    spans.last_at,
    spans.first_m,
    spans.shallowest_m,
    spans.deepest_m,
    {{ as_text("case when spans.is_spike = 1 then 'spike' else misfits.fault end") }} as fault
from spans
left join misfits
    on spans.log_key = misfits.log_key
        and spans.series_in_log = misfits.series_in_log
        and spans.level_number = misfits.level_number
