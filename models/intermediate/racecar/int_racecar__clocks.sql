{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with hours as (
    select
        outing_slot,
        load_id,
        min(nearest_time) as first_time,
        row_number() over (
            partition by load_id order by count(*) desc, min(nearest_time)
        ) as busiest_first
    from {{ ref('stg_racecar__readings') }}
    where outing_folder is not null and {{ in_changed_groups('outing_slot') }}
    group by outing_slot, load_id, {{ start_of_hour('nearest_time') }}
)

select
    outing_slot as outing_group,
    load_id,
    first_time as usual_time
from hours
where busiest_first = 1
