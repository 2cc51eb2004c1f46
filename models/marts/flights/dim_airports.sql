-- Cities are renamed and codes reused, so each fact comes from the newest flight that has it.
with airports as (
    select
        airport_code,
        {{ newest_known('airport_id') }} as airport_id,
        {{ newest_known('city_name') }} as city_name,
        {{ newest_known('state_code') }} as state_code,
        max(last_flight_date) over (partition by airport_code) as last_flight_date
    from {{ ref('int_flights__airports') }}
)

select distinct * from airports
