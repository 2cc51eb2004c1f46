-- A group holds the outings that are rebuilt together: a folder, or consecutive hours of readings
-- that have no folder. Such hours can split and join as files come and go, so all the consecutive
-- hours that ever had readings change together. A group is named after its first hour that still
-- counts, because replaced rows soon leave the lake.
{{ config(materialized='table') }}

with readings as (
    select
        {{ outing_slot() }} as outing_slot,
        case when outing_key = '' then {{ start_of_hour('nearest_time') }} end as slot_hour,
        read_id,
        changed_at_position
    from {{ rows_ever_loaded(source('racecar', 'readings')) }}
),

slots as (
    select
        readings.outing_slot,
        readings.slot_hour,
        max(readings.changed_at_position) as changed_at_position,
        max(case when live_loads.read_id is null then 0 else 1 end) as is_live
    from readings
    left join {{ live_loads('racecar', 'readings') }} on readings.read_id = live_loads.read_id
    group by readings.outing_slot, readings.slot_hour
),

neighbours as (
    select
        *,
        case
            when {{ seconds_between('lag(slot_hour) over (order by outing_slot)', 'slot_hour') }}
                = 3600 then 1
            else 0
        end as follows_on,
        lag(is_live) over (order by outing_slot) as follows_live
    from slots
),

runs as (
    select
        outing_slot,
        changed_at_position,
        sum(1 - follows_on) over (order by outing_slot rows unbounded preceding) as run_number,
        sum(case when follows_on = 1 and follows_live = 1 then 0 else 1 end)
            over (order by outing_slot rows unbounded preceding) as group_number
    from neighbours
)

select
    outing_slot as outing_group,
    min(outing_slot) over (partition by group_number) as current_group,
    max(changed_at_position) over (partition by run_number) as changed_at_position
from runs
