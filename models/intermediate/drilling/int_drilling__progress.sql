-- The new hole that each span adds to the greatest depth reached before it.
{{ config(materialized='table') }}

with spans as (
    select
        *,
        {{ max_of_earlier_spans('deepest_m') }} as reached_m,
        max(deepest_m) over (partition by wellbore_key, span_hour) as hour_deepest_m
    from {{ ref('int_drilling__believed_spans') }}
),

bottoms as (
    select
        spans.*,
        case
            -- A report gives only the depth at its end, so the first one shows no gain.
            when spans.meaning = 'report' and spans.reached_m is null then 0
            when spans.last_at >= first_bottoms.measured_at then 1
            else 0
        end as is_bottom_known,
        case
            when first_bottoms.depth_m > coalesce(spans.reached_m, spans.first_m)
                and spans.last_at >= first_bottoms.measured_at
                then first_bottoms.depth_m
            else coalesce(spans.reached_m, spans.first_m)
        end as bottom_m,
        case when spans.deepest_m < spans.reached_m - {{ joint_m() }} then 0 else 1 end
            as is_at_bottom
    from spans
    left join {{ ref('int_drilling__first_bottoms') }} as first_bottoms
        on spans.wellbore_key = first_bottoms.wellbore_key
),

-- New hole lies between the bottom and a span's first reading, and then within the span.
gains as (
    select
        *,
        case when first_m > bottom_m then first_m - bottom_m else 0 end as approach_m,
        case
            when first_m > bottom_m then deepest_m - first_m
            when deepest_m > bottom_m then deepest_m - bottom_m
            else 0
        end as within_m,
        {{ max_of_earlier_spans('case when is_at_bottom = 1 then last_at end') }} as seen_at,
        {{ max_of_earlier_spans('case when is_at_bottom = 1 then deepened_at end') }} as moved_at
    from bottoms
),

-- A feed that froze while the rig drilled catches up at once, by no more than its pace explains.
judged as (
    select
        *,
        case
            when approach_m = 0 then null
            when approach_m <= {{ reach_m(seconds_between('seen_at', 'first_at')) }} then null
            when pace_m_per_h <= {{ fastest_m_per_h() }} and approach_m
                <= {{ reach_m(seconds_between('moved_at', 'first_at'), 'pace_m_per_h') }}
                then case when meaning <> 'known_depth' then 'catch-up' end
            else 'jump'
        end as approach_fault,
        case when within_m > {{ reach_m(seconds_between('first_at', 'last_at')) }} then 'jump' end
            as within_fault
    from gains
)

select
    wellbore_key,
    load_id,
    meaning,
    mnemonic,
    first_at,
    deepest_m,
    case
        when is_bottom_known = 1
            then case when approach_fault = 'jump' then 0 else approach_m end
                + case when within_fault = 'jump' then 0 else within_m end
    end as metres_made,
    case
        when is_bottom_known = 0 then case when approach_m + within_m > 0 then 'no_bottom' end
        when meaning = 'hole_depth' and is_at_bottom = 0 and curve_deepest_m = hour_deepest_m
            then 'fall'
        else coalesce(within_fault, approach_fault)
    end as fault
from judged
