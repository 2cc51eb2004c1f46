{{ config(materialized='table') }}

{%- set earlier_spans -%}
    partition by wellbore_key
    order by span_hour, curve_deepest_m desc, log_key, series_in_log, first_at
    rows between unbounded preceding and 1 preceding
{%- endset %}

with spans as (
    select
        *,
        {{ start_of_hour('first_at') }} as span_hour,
        cast(first_at as date) as drilling_date
    from {{ ref('int_drilling__judged_spans') }}
    where fault is null
),

-- In each hour the deepest curve goes first, so that the others can add nothing to it.
believed as (
    select
        *,
        max(deepest_m) over (partition by log_key, series_in_log, span_hour) as curve_deepest_m,
        max(case when meaning = 'hole_depth' then 1 else 0 end)
            over (partition by wellbore_key, drilling_date) as day_has_hole_depth
    from spans
),

-- The bit is never below the bottom of the hole, so it stands in on a day with no hole depth.
bottoms as (
    select
        *,
        max(deepest_m) over ({{ earlier_spans }}) as bottom_m,
        max(deepest_m) over (partition by wellbore_key, span_hour) as hour_deepest_m
    from believed
    where meaning = 'hole_depth' or day_has_hole_depth = 0
),

-- New hole lies between the bottom and a span's first reading, and then within the span.
gains as (
    select
        *,
        case when first_m > bottom_m then first_m - bottom_m else 0 end as approach_m,
        deepest_m - case when bottom_m > first_m then bottom_m else first_m end as within_m,
        max(case when bottom_m is null or deepest_m >= bottom_m - {{ joint_m() }} then last_at end)
            over ({{ earlier_spans }}) as bottom_seen_at
    from bottoms
),

judged as (
    select
        *,
        case
            when approach_m > {{ drillable_m(seconds_between('bottom_seen_at', 'first_at')) }}
                and approach_m > 0
                then 1
            else 0
        end as approach_is_too_fast,
        case
            when within_m > {{ drillable_m(seconds_between('first_at', 'last_at')) }} then 1
            else 0
        end as is_too_fast
    from gains
)

select
    wellbore_key,
    drilling_date,
    log_key,
    series_in_log,
    meaning,
    load_id,
    mnemonic,
    span_hour,
    first_at,
    last_at,
    bottom_seen_at,
    deepest_m,
    approach_m + case when within_m > 0 then within_m else 0 end as gain_m,
    case when shallowest_m < bottom_m - {{ joint_m() }} then 1 else 0 end as is_pulled_back,
    case when approach_is_too_fast = 0 then approach_m else 0 end
    + case when is_too_fast = 0 and within_m > 0 then within_m else 0 end as metres_made,
    case when approach_is_too_fast = 1 or is_too_fast = 1 then 1 else 0 end as is_jump,
    case
        when meaning = 'hole_depth'
            and curve_deepest_m = hour_deepest_m
            and deepest_m < bottom_m - {{ joint_m() }}
            then 1
        else 0
    end as is_fall
from judged
