-- Each day has one source of depth: a curve of the hole, else a daily report, else the bit, which
-- is never below the bottom. A known depth counts beside any of them.
with spans as (
    select
        wellbore_key,
        log_key,
        series_in_log,
        meaning,
        load_id,
        mnemonic,
        first_at,
        last_at,
        deepened_at,
        first_m,
        deepest_m,
        pace_m_per_h
    from {{ ref('int_drilling__judged_spans') }}
    where fault is null
    union all  -- noqa: disable=LT09,AL03,AL08
    select
        wellbore_key, '', 0, 'report', load_id, 'The reported depth', measured_at, measured_at,
        null, depth_m, depth_m, {{ fastest_m_per_h() }}
    from {{ ref('int_drilling__reported_depths') }}
    where depth_m is not null and is_spike = 0
    union all
    select
        wellbore_key, '', 0, 'known_depth', null, null, measured_at, measured_at,
        null, depth_m, depth_m, {{ fastest_m_per_h() }}
    from {{ ref('stg_drilling__known_depths') }}
    where measured_at is not null
),  -- noqa: enable=all

ranked as (
    select
        *,
        {{ start_of_hour('first_at') }} as span_hour,
        rank() over (
            partition by wellbore_key, cast(first_at as date)
            order by case meaning
                when 'hole_depth' then 1 when 'report' then 2 when 'bit_depth' then 3 else 4
            end
        ) as source_rank
    from spans
)

select
    *,
    max(deepest_m) over (partition by wellbore_key, log_key, series_in_log, span_hour)
        as curve_deepest_m
from ranked
where source_rank = 1 or meaning = 'known_depth'
