-- A stretch that shows drilling is trusted, and any other must fit between the trusted ones.
{{ config(materialized='table') }}

{%- set in_order = 'partition by log_key, series_in_log order by stretch_number' %}

with stretches as (
    select
        wellbore_key,
        log_key,
        series_in_log,
        stretch_number,
        meaning,
        min(first_at) as first_at,
        max(last_at) as last_at,
        min(shallowest_m) as shallowest_m,
        max(deepest_m) as deepest_m,
        sum(readings) as readings
    from {{ ref('int_drilling__depth_spans') }}
    group by wellbore_key, log_key, series_in_log, stretch_number, meaning
),

-- A known depth confirms a stretch that passes through it, and drops one that was deeper by then.
checked as (
    select
        stretches.log_key,
        stretches.series_in_log,
        stretches.stretch_number,
        stretches.meaning,
        stretches.first_at,
        stretches.last_at,
        stretches.shallowest_m,
        stretches.deepest_m,
        stretches.readings,
        case
            when min(known.measured_at) <= stretches.last_at
                and min(known.depth_m) <= stretches.deepest_m + {{ joint_m() }} then 1
            when stretches.deepest_m - stretches.shallowest_m > {{ joint_m() }}
                and stretches.last_at >= {{ add_minutes('stretches.first_at', 60) }} then 1
            else 0
        end as has_evidence
    from stretches
    left join {{ ref('stg_drilling__known_depths') }} as known
        on stretches.wellbore_key = known.wellbore_key
            and stretches.first_at < {{ add_minutes('known.measured_at', 1) }}
    group by
        stretches.log_key, stretches.series_in_log, stretches.stretch_number, stretches.meaning,
        stretches.first_at, stretches.last_at, stretches.shallowest_m, stretches.deepest_m,
        stretches.readings
    having coalesce(min(known.depth_m), stretches.shallowest_m)
        >= stretches.shallowest_m - {{ joint_m() }}
),

-- Where a curve shows no drilling at all, its longest stretch is trusted.
trusted as (
    select
        *,
        case
            when has_evidence = 1 or row_number() over (
                    partition by log_key, series_in_log
                    order by has_evidence desc, readings desc, stretch_number asc
                ) = 1 then 1
        end as is_trusted
    from checked
),

bounds as (
    select
        *,
        max(is_trusted * deepest_m) over ({{ in_order }} rows unbounded preceding) as before_m,
        min(is_trusted * shallowest_m) over ({{ in_order }} desc rows unbounded preceding)
            as after_m,
        max(is_trusted * deepest_m) over (partition by log_key, series_in_log) as greatest_m,
        lag(last_at) over ({{ in_order }}) as previous_at,
        lead(first_at) over ({{ in_order }}) as next_at
    from trusted
),

-- At either end of a curve only one side is trusted, and the stretch may be a step beyond it.
verdicts as (
    select
        log_key,
        series_in_log,
        stretch_number,
        case
            when is_trusted = 1 then null
            when meaning = 'bit_depth' and shallowest_m - greatest_m > coalesce(
                    {{ reach_m('previous_at', 'first_at', 'meaning') }}, {{ joint_m() }}
                ) then 'spike'
            when meaning = 'bit_depth' then null
            when deepest_m < coalesce(
                    before_m - {{ joint_m() }}, after_m - {{ lone_step_m('last_at', 'next_at') }}
                ) then 'dip'
            when shallowest_m > coalesce(
                    after_m + {{ joint_m() }},
                    before_m + {{ lone_step_m('previous_at', 'first_at') }}
                ) then 'spike'
        end as fault
    from bounds
)

select
    spans.*,
    {{ as_text('verdicts.fault') }} as fault
from {{ ref('int_drilling__depth_spans') }} as spans
inner join verdicts
    on spans.log_key = verdicts.log_key
        and spans.series_in_log = verdicts.series_in_log
        and spans.stretch_number = verdicts.stretch_number
