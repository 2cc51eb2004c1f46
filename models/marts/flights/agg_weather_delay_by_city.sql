-- Carriers give causes only for late flights, so this is a mean over late flights.
select
    origin_city_name,
    cast(count(*) as bigint) as flights,
    avg(weather_delay_minutes) as avg_weather_delay_minutes
from {{ ref('fct_flights') }}
where origin_city_name is not null and weather_delay_minutes is not null
group by origin_city_name
