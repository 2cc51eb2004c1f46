{{ by_group('flight_date', changes_in='stg_flights__changes') }}

select
    flight_date,
    {{ month_start('flight_date') }} as month_start,
    count(*) as flights
from {{ ref('fct_flights') }}
where {{ in_changed_groups() }}
group by flight_date
