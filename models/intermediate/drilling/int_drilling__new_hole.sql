-- Until a hole depth says where the bottom is, a bit that goes down may be on a trip into old hole.
with rates as (
    select
        wellbore_key,
        {{ start_of_hour('measured_at') }} as rate_hour,
        max(reading) as m_per_h
    from {{ ref('int_drilling__readings') }}
    where meaning = 'rop' and is_too_large = 0 and is_blank = 0
    group by wellbore_key, {{ start_of_hour('measured_at') }}
),

spans as (
    select
        spans.*,
        rates.m_per_h,
        max(case when spans.meaning = 'hole_depth' then 1 else 0 end) over (
            partition by spans.wellbore_key
            order by spans.first_at, spans.log_key, spans.series_in_log rows unbounded preceding
        ) as is_bottom_known,
        {{ seconds_between('coalesce(spans.bottom_seen_at, spans.first_at)', 'spans.last_at') }}
        / 3600 as hours
    from {{ ref('int_drilling__progress') }} as spans
    left join rates on spans.wellbore_key = rates.wellbore_key and spans.span_hour = rates.rate_hour
),

-- A rate of penetration that accounts for the gain shows that the bit was drilling.
explained as (
    select
        *,
        case
            when is_bottom_known = 1 or gain_m <= {{ joint_m() }} + m_per_h * hours then 0 else 1
        end as may_be_trip,
        case
            when gain_m > {{ joint_m() }} and gain_m > {{ var('slowest_trip_m_per_h', 40) }} * hours
                then 1
            else 0
        end as is_at_trip_speed,
        sum(is_pulled_back) over (
            partition by wellbore_key
            order by first_at, log_key, series_in_log rows unbounded preceding
        ) as descent_number
    from spans
),

-- A trip has its pauses, and ends at any minute of the hour after its last fast one.
trips as (
    select
        *,
        max(case when may_be_trip = 1 and is_at_trip_speed = 1 then span_hour end)
            over (partition by wellbore_key, descent_number) as last_fast_hour
    from explained
),

judged as (
    select
        *,
        case
            when may_be_trip = 1 and span_hour <= {{ add_minutes('last_fast_hour', 60) }} then 1
            else 0
        end as is_trip
    from trips
)

select
    wellbore_key,
    drilling_date,
    load_id,
    mnemonic,
    deepest_m,
    case when is_trip = 1 then 0 else metres_made end as metres_made,
    case
        when is_trip = 1 then 'trip'
        when is_jump = 1 then 'jump'
        when is_fall = 1 then 'fall'
    end as fault
from judged
