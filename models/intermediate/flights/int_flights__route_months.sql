-- The aggregates and dimensions add up these rows, so that a new day has them read only its month.
{{ by_group('month_start', changes_in='stg_flights__changes') }}

with flights as (
    select
        *,
        {{ month_start('flight_date') }} as month_start,
        is_late * arrival_late_minutes as late_minutes,
        {{ late_minutes_of('carrier') }} as by_carrier,
        {{ late_minutes_of('weather') }} as by_weather,
        {{ late_minutes_of('nas') }} as by_nas,
        {{ late_minutes_of('security') }} as by_security,
        {{ late_minutes_of('late_aircraft') }} as by_late_aircraft
    from {{ ref('fct_flights') }}
    where {{ in_changed_groups(month_start('flight_date')) }}
),

-- The five causes add up to the arrival delay, so either can stand in for the other.
totalled as (
    select
        *,
        coalesce(
            by_carrier + by_weather + by_nas + by_security + by_late_aircraft, late_minutes
        ) as all_causes
    from flights
)

select
    month_start,
    carrier_code,
    origin_airport_id,
    origin_airport_code,
    origin_city_name,
    origin_state_code,
    dest_airport_id,
    dest_airport_code,
    dest_city_name,
    dest_state_code,
    case when all_causes is null then 0 else 1 end as has_shares,
    max(flight_date) as last_flight_date,
    max(distance_miles) as distance_miles,
    count(*) as flights,
    count(is_on_time) as flights_with_outcome,
    cast(sum(is_on_time) as bigint) as on_time_flights,
    cast(sum(is_late) as bigint) as late_flights,
    cast(sum(is_cancelled) as bigint) as cancelled_flights,
    cast(sum(is_diverted) as bigint) as diverted_flights,
    count(arrival_delay_minutes) as flights_with_arrival_delay,
    sum(arrival_delay_minutes) as arrival_delay_minutes,
    count(weather_delay_minutes) as flights_with_weather_delay,
    sum(weather_delay_minutes) as weather_delay_minutes,
    sum(coalesce(late_minutes, all_causes)) as late_minutes,
    sum(by_carrier) as carrier_minutes,
    sum(by_weather) as weather_minutes,
    sum(by_nas) as nas_minutes,
    sum(by_security) as security_minutes,
    sum(by_late_aircraft) as late_aircraft_minutes,
    sum({{ share_of('by_carrier') }}) as carrier_share,
    sum({{ share_of('by_weather') }}) as weather_share,
    sum({{ share_of('by_nas') }}) as nas_share,
    sum({{ share_of('by_security') }}) as security_share,
    sum({{ share_of('by_late_aircraft') }}) as late_aircraft_share
from totalled
group by
    month_start,
    carrier_code,
    origin_airport_id,
    origin_airport_code,
    origin_city_name,
    origin_state_code,
    dest_airport_id,
    dest_airport_code,
    dest_city_name,
    dest_state_code,
    case when all_causes is null then 0 else 1 end
