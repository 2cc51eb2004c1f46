-- Files name airports by id, by code or by both. An id alone takes the newest code given with it.
{{ config(materialized='table') }}

with ends as (
    select
        origin_airport_id as airport_id,
        origin_airport_code as given_code,
        origin_city_name as city_name,
        origin_state_code as state_code,
        max(last_flight_date) as last_flight_date
    from {{ ref('int_flights__route_months') }}
    group by origin_airport_id, origin_airport_code, origin_city_name, origin_state_code

    union all

    select
        dest_airport_id as airport_id,
        dest_airport_code as given_code,
        dest_city_name as city_name,
        dest_state_code as state_code,
        max(last_flight_date) as last_flight_date
    from {{ ref('int_flights__route_months') }}
    group by dest_airport_id, dest_airport_code, dest_city_name, dest_state_code
)

select
    *,
    coalesce(
        given_code,
        first_value(given_code) over (
            partition by airport_id
            order by
                case when given_code is null then 1 else 0 end asc,
                last_flight_date desc,
                given_code asc
            rows between unbounded preceding and current row
        ),
        {{ as_text('airport_id') }}
    ) as airport_code
from ends
where airport_id is not null or given_code is not null
