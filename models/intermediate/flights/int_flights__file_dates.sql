{{ by_group('flight_date', changes_in='stg_flights__changes') }}

with dates as (
    select
        flight_date,
        load_id,
        count(*) as row_count,
        min(line_number) as first_line_number
    from {{ ref('stg_flights__on_time') }}
    where {{ in_changed_groups() }}
    group by flight_date, load_id
)

select
    dates.*,
    case
        when dates.flight_date between files.earliest_possible_date and files.latest_possible_date
            then 1
        else 0
    end as is_possible
from dates
inner join {{ ref('stg_flights__files') }} as files on dates.load_id = files.load_id
