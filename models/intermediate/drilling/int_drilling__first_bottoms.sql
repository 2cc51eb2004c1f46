-- A bit that goes down may be drilling, or on a trip into old hole at any speed. That can be told
-- only once something has shown where the bottom is.
{{ config(materialized='table') }}

with stated as (
    select
        wellbore_key,
        first_at as measured_at,
        first_m as depth_m
    from {{ ref('int_drilling__believed_spans') }}
    where meaning <> 'bit_depth'
),

first_stated as (
    select
        wellbore_key,
        min(measured_at) as measured_at
    from stated
    group by wellbore_key
),

earlier_rows as (
    select
        readings.wellbore_key,
        readings.log_key,
        readings.measured_at,
        max(case when readings.meaning = 'bit_depth' then readings.reading end) as bit_m,
        max(case when readings.meaning = 'rop' then readings.reading end) as m_per_h
    from {{ ref('int_drilling__readings') }} as readings
    left join first_stated on readings.wellbore_key = first_stated.wellbore_key
    where readings.is_too_large = 0 and readings.reading > 0
        and (first_stated.measured_at is null or readings.measured_at < first_stated.measured_at)
    group by readings.wellbore_key, readings.log_key, readings.measured_at
),

steps as (
    select
        *,
        lead(measured_at) over (partition by log_key order by measured_at) as next_at,
        lead(bit_m) over (partition by log_key order by measured_at) - bit_m as moved_m,
        (lead(m_per_h) over (partition by log_key order by measured_at) + m_per_h) / 2
            as mean_m_per_h
    from earlier_rows
    where bit_m is not null
),

-- The bit is on bottom in an hour in which it moves about as far as its rate of penetration says.
drilled_hours as (
    select
        wellbore_key,
        min(measured_at) as measured_at,
        min(bit_m) as depth_m
    from steps
    where mean_m_per_h is not null
    group by wellbore_key, log_key, {{ start_of_hour('measured_at') }}
    having sum(moved_m) * 3600
        / nullif(sum(mean_m_per_h * {{ seconds_between('measured_at', 'next_at') }}), 0)
        between 0.25 and 1.5
),

bottoms as (
    select * from stated
    union all
    select * from drilled_hours
),

ranked as (
    select
        *,
        row_number() over (partition by wellbore_key order by measured_at asc, depth_m desc)
            as place
    from bottoms
)

select
    wellbore_key,
    measured_at,
    depth_m
from ranked
where place = 1
