{{ config(materialized='table') }}

with stretches as (
    select
        wellbore_key,
        log_key,
        series_in_log,
        stretch_number,
        meaning,
        max(pace_m_per_h) as pace_m_per_h,
        min(first_at) as first_at,
        max(last_at) as last_at,
        max(deepened_at) as deepened_at,
        min(shallowest_m) as shallowest_m,
        max(deepest_m) as deepest_m,
        max(is_peak) as is_peak,
        sum(readings) as readings,
        case
            when max(deepest_m) - min(shallowest_m) > {{ joint_m() }}
                and max(last_at) >= {{ add_minutes('min(first_at)', 60) }}
                then 1
            else 0
        end as shows_drilling
    from {{ ref('int_drilling__depth_spans') }}
    group by wellbore_key, log_key, series_in_log, stretch_number, meaning
)

-- Each reading is a vote. But a stuck feed can repeat itself for ever, so a stretch that shows
-- drilling outweighs any number of such readings.
select
    *,
    {{ as_double('readings') }} * case when shows_drilling = 1 then 1000000 else 1 end as votes,
    floor(stretch_number / 50.0) as block_number
from stretches
