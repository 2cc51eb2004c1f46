-- People download a few days, one state or one carrier, so a month's totals need not be BTS's.
with days as (
    select
        flight_date,
        {{ month_start('flight_date') }} as month_start,
        count(*) as flights
    from {{ ref('fct_flights') }}
    group by flight_date
),

months as (
    select
        month_start,
        -- 31 days after the first, the next month is on its 1st, or later if this one is shorter.
        32 - day({{ add_minutes(as_timestamp('month_start'), '31 * 1440') }}) as days_in_month,
        count(*) as days_with_flights,
        min(flight_date) as first_flight_date,
        max(flight_date) as last_flight_date,
        sum(flights) as flights,
        min(flights) as fewest_daily_flights,
        max(flights) as most_daily_flights
    from days
    group by month_start
),

breadth as (
    select
        month_start,
        count(distinct carrier_code) as carriers,
        count(distinct nullif(origin, 'Unknown')) as origin_airports
    from {{ ref('int_flights__labelled') }}
    group by month_start
)

select
    cast(year(months.month_start) as integer) as flight_year,
    cast(month(months.month_start) as integer) as flight_month,
    cast(months.days_in_month as integer) as days_in_month,
    cast(months.days_with_flights as integer) as days_with_flights,
    case when months.days_with_flights = months.days_in_month then 1 else 0 end as has_every_day,
    months.first_flight_date,
    months.last_flight_date,
    cast(months.flights as bigint) as flights,
    cast(months.fewest_daily_flights as bigint) as fewest_daily_flights,
    cast(months.most_daily_flights as bigint) as most_daily_flights,
    cast(breadth.carriers as integer) as carriers,
    cast(breadth.origin_airports as integer) as origin_airports
from months
inner join breadth on months.month_start = breadth.month_start
