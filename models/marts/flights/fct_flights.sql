{{ by_group('flight_date', changes_in='stg_flights__changes') }}

select
    load_id,
    line_number,
    flight_date,
    cast(year(flight_date) as integer) as flight_year,
    cast(month(flight_date) as integer) as flight_month,
    case
        -- Comair's code passed to PSA, which reports too. Older downloads do not tell them apart.
        when coalesce(reporting_carrier, iata_carrier) = 'OH' and year(flight_date) < 2013
            then 'OH (1)'
        else coalesce(reporting_carrier, iata_carrier, marketing_carrier)
    end as carrier_code,
    marketing_carrier as marketing_carrier_code,
    coalesce(reporting_flight_number, marketing_flight_number) as flight_number,
    tail_number,
    origin_airport_id,
    origin as origin_airport_code,
    origin_city_name,
    origin_state_abr as origin_state_code,
    dest_airport_id,
    dest as dest_airport_code,
    dest_city_name,
    dest_state_abr as dest_state_code,
    scheduled_departure_at,
    actual_departure_at,
    scheduled_arrival_at,
    actual_arrival_at,
    dep_delay as departure_delay_minutes,
    dep_delay_new as departure_late_minutes,
    arr_delay as arrival_delay_minutes,
    arr_delay_new as arrival_late_minutes,
    cancelled as is_cancelled,
    cancellation_code,
    diverted as is_diverted,
    is_on_time,
    is_late,
    crs_elapsed_time as scheduled_elapsed_minutes,
    actual_elapsed_time as actual_elapsed_minutes,
    air_time as air_minutes,
    distance as distance_miles,
    carrier_delay as carrier_delay_minutes,
    weather_delay as weather_delay_minutes,
    nas_delay as nas_delay_minutes,
    security_delay as security_delay_minutes,
    late_aircraft_delay as late_aircraft_delay_minutes,
    has_causes * has_carrier_delay as reports_carrier_delay,
    has_causes * has_weather_delay as reports_weather_delay,
    has_causes * has_nas_delay as reports_nas_delay,
    has_causes * has_security_delay as reports_security_delay,
    has_causes * has_late_aircraft_delay as reports_late_aircraft_delay,
    wheels_off_at,
    wheels_on_at,
    taxi_out as taxi_out_minutes,
    taxi_in as taxi_in_minutes
from {{ ref('int_flights__timed') }}
where {{ in_changed_groups() }}
