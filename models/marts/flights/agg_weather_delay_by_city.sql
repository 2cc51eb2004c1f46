-- Carriers give causes only for late flights, so this is a mean over late flights.
with routes as (
    select
        routes.flights_with_weather_delay,
        routes.weather_delay_minutes,
        -- A file with no city column may name an airport whose city another file gives.
        coalesce(routes.origin_city_name, airports.city_name) as origin_city_name
    from {{ ref('int_flights__labelled') }} as routes
    left join {{ ref('dim_airports') }} as airports on routes.origin = airports.airport_code
),

spellings as (
    select
        origin_city_name,
        sum(flights_with_weather_delay) as flights,
        sum(weather_delay_minutes) as weather_delay_minutes
    from routes
    where origin_city_name is not null and weather_delay_minutes is not null
    group by origin_city_name
),

-- PORTLAND, OR is Portland, OR, under whichever spelling more flights have.
cities as (
    select
        flights,
        weather_delay_minutes,
        first_value(origin_city_name) over (
            partition by lower(origin_city_name) order by flights desc, origin_city_name desc
            rows between unbounded preceding and current row
        ) as city
    from spellings
)

select
    city as origin_city_name,
    cast(sum(flights) as bigint) as flights,
    sum(weather_delay_minutes) / nullif(sum(flights), 0) as avg_weather_delay_minutes
from cities
group by city
