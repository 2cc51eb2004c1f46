-- BTS counts cancelled and diverted flights as not on time, so they stay in the denominator.
with monthly as (
    select
        flight_year,
        flight_month,
        carrier as carrier_code,
        cast(count(*) as bigint) as flights,
        cast(count(is_on_time) as bigint) as flights_with_outcome,
        cast(sum(is_on_time) as bigint) as on_time_flights,
        cast(sum(is_late) as bigint) as late_flights,
        cast(sum(is_cancelled) as bigint) as cancelled_flights,
        cast(sum(is_diverted) as bigint) as diverted_flights,
        avg(arrival_delay_minutes) as avg_arrival_delay_minutes
    from {{ ref('int_flights__labelled') }}
    group by flight_year, flight_month, carrier
)

select
    monthly.*,
    {{ percent('monthly.on_time_flights', 'monthly.flights_with_outcome') }} as on_time_pct,
    carriers.carrier_name
from monthly
left join {{ ref('dim_carriers') }} as carriers on monthly.carrier_code = carriers.carrier_code
