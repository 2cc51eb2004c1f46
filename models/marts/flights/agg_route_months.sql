select
    flight_year,
    flight_month,
    origin as origin_airport_code,
    dest as dest_airport_code,
    cast(sum(flights) as bigint) as flights,
    cast(sum(cancelled_flights) as bigint) as cancelled_flights,
    {{ percent('sum(on_time_flights)', 'sum(flights_with_outcome)') }} as on_time_pct,
    sum(arrival_delay_minutes) / nullif(sum(flights_with_arrival_delay), 0)
        as avg_arrival_delay_minutes,
    max(distance_miles) as distance_miles
from {{ ref('int_flights__labelled') }}
group by flight_year, flight_month, origin, dest
