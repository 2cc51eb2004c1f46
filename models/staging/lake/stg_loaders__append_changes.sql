-- Whether a file counts depends on those that start or end as it does.
-- Which of its rows count depends on the earlier files that count.
with files as (
    select
        area,
        load_id,
        max(changed_at_position) over (partition by area, first_row) as same_start_changed_at,
        max(changed_at_position) over (partition by area, last_row) as same_end_changed_at
    from {{ ref('stg_loaders__files') }}
    where write_mode = 'append'
)

select
    load_id,
    max(case
        when same_start_changed_at > same_end_changed_at then same_start_changed_at
        else same_end_changed_at
    end) over (partition by area order by load_id rows unbounded preceding) as changed_at_position
from files
