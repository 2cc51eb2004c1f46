-- An outing with no folder can grow, split or join another as files come and go, but it never
-- leaves its run of hours with readings. Such a run is rebuilt as one group, named for its first
-- hour. Each later hour is listed too, since it may have been the first once.
{{ config(materialized='table') }}

with readings as (
    select
        {{ outing_slot() }} as outing_slot,
        case when outing_key = '' then {{ start_of_hour('nearest_time') }} end as slot_hour,
        changed_at_position
    from {{ rows_ever_loaded(source('racecar', 'readings')) }}
),

slots as (
    select
        outing_slot,
        slot_hour,
        max(changed_at_position) as changed_at_position,
        lag(slot_hour) over (order by outing_slot) as previous_hour
    from readings
    group by outing_slot, slot_hour
),

runs as (
    select
        outing_slot,
        changed_at_position,
        sum(case when {{ seconds_between('previous_hour', 'slot_hour') }} = 3600 then 0 else 1 end)
            over (order by outing_slot rows unbounded preceding) as run_number
    from slots
)

select
    outing_slot as outing_group,
    min(outing_slot) over (partition by run_number) as current_group,
    max(changed_at_position) over (partition by run_number) as changed_at_position
from runs
