-- The layout of BTS's table of delay causes: by month, carrier and arrival airport.
with flights as (
    select
        flight_year,
        flight_month,
        carrier,
        dest,
        is_late,
        is_cancelled,
        is_diverted,
        is_late * arrival_late_minutes as late_minutes,
        {{ late_minutes_of('carrier') }} as by_carrier,
        {{ late_minutes_of('weather') }} as by_weather,
        {{ late_minutes_of('nas') }} as by_nas,
        {{ late_minutes_of('security') }} as by_security,
        {{ late_minutes_of('late_aircraft') }} as by_late_aircraft
    from {{ ref('int_flights__labelled') }}
),

-- The five causes add up to the arrival delay, so either can stand in for the other.
totalled as (
    select
        *,
        coalesce(
            by_carrier + by_weather + by_nas + by_security + by_late_aircraft, late_minutes
        ) as all_causes
    from flights
),

monthly as (
    select
        flight_year,
        flight_month,
        carrier as carrier_code,
        dest as dest_airport_code,
        cast(count(*) as bigint) as flights,
        cast(sum(is_late) as bigint) as late_flights,
        {{ late_flights_of('by_carrier') }} as carrier_late_flights,
        {{ late_flights_of('by_weather') }} as weather_late_flights,
        {{ late_flights_of('by_nas') }} as nas_late_flights,
        {{ late_flights_of('by_security') }} as security_late_flights,
        {{ late_flights_of('by_late_aircraft') }} as late_aircraft_late_flights,
        cast(sum(is_cancelled) as bigint) as cancelled_flights,
        cast(sum(is_diverted) as bigint) as diverted_flights,
        sum(coalesce(late_minutes, all_causes)) as arrival_delay_minutes,
        sum(by_carrier) as carrier_delay_minutes,
        sum(by_weather) as weather_delay_minutes,
        sum(by_nas) as nas_delay_minutes,
        sum(by_security) as security_delay_minutes,
        sum(by_late_aircraft) as late_aircraft_delay_minutes
    from totalled
    group by flight_year, flight_month, carrier, dest
)

select
    monthly.*,
    carriers.carrier_name,
    airports.city_name as dest_city_name
from monthly
left join {{ ref('dim_carriers') }} as carriers on monthly.carrier_code = carriers.carrier_code
left join {{ ref('dim_airports') }} as airports on monthly.dest_airport_code = airports.airport_code
