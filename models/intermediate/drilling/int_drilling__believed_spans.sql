-- Each day has one source of depth: a curve of the hole, else a daily report, else the bit, which
-- is never below the bottom. A known depth counts beside any of them.
with stated as (
    select
        wellbore_key,
        'report' as meaning,
        load_id,
        'The reported depth' as mnemonic,
        measured_at,
        depth_m
    from {{ ref('int_drilling__reported_depths') }}
    where depth_m is not null and is_spike = 0
    union all
    select
        wellbore_key,
        'known_depth' as meaning,
        cast(null as bigint) as load_id,
        {{ as_text('null') }} as mnemonic,
        measured_at,
        depth_m
    from {{ ref('stg_drilling__known_depths') }}
    where measured_at is not null
),

spans as (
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
    union all
    -- A stated depth is a span of one instant.
    select
        wellbore_key,
        '' as log_key,
        0 as series_in_log,
        meaning,
        load_id,
        mnemonic,
        measured_at as first_at,
        measured_at as last_at,
        {{ as_timestamp('null') }} as deepened_at,
        depth_m as first_m,
        depth_m as deepest_m,
        {{ fastest_m_per_h() }} as pace_m_per_h
    from stated
),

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
