-- Joined on its minute too, a reading is compared with a lap or two instead of all the outing's.
{{ config(materialized='table') }}

with minutes as (
    select distinct
        outing_id,
        floor(elapsed_seconds / 60) as minute_number
    from {{ ref('int_racecar__readings') }}
)

select
    laps.outing_id,
    minutes.minute_number,
    laps.lap_number,
    laps.start_seconds,
    laps.end_seconds,
    laps.start_m
from {{ ref('int_racecar__laps') }} as laps
inner join minutes
    on
        laps.outing_id = minutes.outing_id
        and minutes.minute_number
        between floor(laps.start_seconds / 60) and floor(laps.end_seconds / 60)
