select
    flight_year,
    flight_month,
    origin as origin_airport_code,
    dest as dest_airport_code,
    cast(count(*) as bigint) as flights,
    cast(sum(is_cancelled) as bigint) as cancelled_flights,
    {{ percent('sum(is_on_time)', 'count(is_on_time)') }} as on_time_pct,
    avg(arrival_delay_minutes) as avg_arrival_delay_minutes,
    max(distance_miles) as distance_miles
from {{ ref('int_flights__labelled') }}
group by flight_year, flight_month, origin, dest
