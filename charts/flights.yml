title: Flights

variables:
  year: {input: select, data_type: number, options: {query: years}}
  carrier: {input: select, options: {query: carriers}}

queries:
  years: select distinct flight_year from agg_carrier_months order by 1 desc limit 100
  carriers: select distinct left(carrier_code, 80) from agg_carrier_months order by 1 limit 200

  months: |
    select *, make_date(flight_year, flight_month, 1) as month
    from agg_carrier_months
    where {{ filter('flight_year', year) }} and {{ filter('carrier_code', carrier) }}

  totals: |
    select
        count(*) > 0 as has_data,
        count(*) = 0 as is_empty,
        sum(flights) as flights,
        coalesce(sum(flights_with_outcome), 0) > 0 as has_outcomes,
        not has_outcomes as no_outcomes,
        exists (from {{ queries.causes }}) as has_causes,
        not exists (from {{ queries.causes }}) as no_causes,
        concat_ws(
            ' to ', strftime(min(month), '%b %Y'), strftime(nullif(max(month), min(month)), '%b %Y')
        ) as period
    from {{ queries.months }}

  flights: |
    select * from fct_flights
    where {{ filter('flight_year', year) }} and {{ filter('carrier_code', carrier) }}

  # Files differ in their columns, so each rate is of the flights for which it is known.
  rates: |
    select
        avg(is_on_time) as on_time,
        avg(coalesce(is_late, 0)) filter (is_on_time is not null) as late,
        avg(is_cancelled) as cancelled
    from {{ queries.flights }}

  by_carrier: |
    select
        left(carrier_name, 80) as carrier,
        sum(on_time_flights) / sum(flights_with_outcome) as on_time
    from {{ queries.months }}
    where flights_with_outcome > 0
    group by all order by sum(flights) desc, carrier limit 15

  over_time: |
    with days as (
        select flight_date, sum(is_on_time) as on_time, count(is_on_time) as flights
        from {{ queries.flights }} where is_on_time is not null group by all
    ),
    span as (select max(flight_date) - min(flight_date) < 366 as is_short from days)
    select
        date_trunc(if(is_short, 'day', 'month'), flight_date)::date as date,
        sum(on_time) / sum(flights) as on_time
    from days, span group by all order by date desc limit 480

  causes: |
    unpivot (
        select
            sum(carrier_delay_minutes) / 60 as "Carrier",
            sum(weather_delay_minutes) / 60 as "Extreme weather",
            sum(nas_delay_minutes) / 60 as "National air system",
            sum(security_delay_minutes) / 60 as "Security",
            sum(late_aircraft_delay_minutes) / 60 as "Late aircraft"
        from agg_delay_causes
        where {{ filter('flight_year', year) }} and {{ filter('carrier_code', carrier) }}
    ) on columns(*) into name cause value hours

  weather: |
    select left(origin_city_name, 80) as city, avg(weather_delay_minutes) as minutes
    from {{ queries.flights }}
    where weather_delay_minutes is not null and origin_city_name is not null
    group by all order by minutes desc, city limit 10

charts:
  flights: {type: kpi, query: totals, value: flights, label: Flights, support: {value: period}}
  on_time:
    type: kpi
    query: rates
    value: on_time
    label: On time
    style: &percent {value: {format: percent}}
  late: {type: kpi, query: rates, value: late, label: Late by 15 minutes or more, style: *percent}
  cancelled: {type: kpi, query: rates, value: cancelled, label: Cancelled, style: *percent}

  by_carrier:
    title: On-time rate by carrier
    subtitle: The 15 largest at most. Cancelled and diverted flights are not on time.
    type: bar
    query: by_carrier
    x: carrier
    y: on_time
    y_label: Flights on time (%)
    style:
      axis_x: {title: {visible: false}}
      axis_y: {labels: {format: percent_whole}}
      marks: {bar: {labels: {visible: true, position: above, format: percent}}}

  over_time:
    title: On-time rate over time
    subtitle: Arrivals less than 15 minutes late, by day, or by month beyond a year
    type: line
    query: over_time
    x: date
    y: on_time
    x_label: Flight date
    y_label: Flights on time (%)
    style:
      axis_y: {labels: {format: percent_whole}, scale: {continuous: {domain: [0, 1]}}}

  causes:
    title: Causes of delay
    subtitle: As carriers report them, for flights late by 15 minutes or more
    type: bar
    query: causes
    x: cause
    y: hours
    y_label: Arrival delay (hours)
    style:
      axis_x: {title: {visible: false}}
      marks: {bar: {labels: {visible: true, position: above, format: integer}}}

  weather:
    title: The worst cities for weather
    subtitle: Mean over the departures that report a weather delay, 0 included
    type: bar
    query: weather
    x: city
    y: minutes
    y_label: Mean weather delay (minutes)
    style:
      axis_x: {title: {visible: false}}
      marks: {bar: {labels: {visible: true, position: above, format: ".1f"}}}

rows:
  - visible: {query: totals, column: is_empty}
    text: No flights to show. Drop BTS on-time files in `landing/flights/` and run `filemart run`.
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [flights, on_time, late, cancelled]
      - {visible: {query: totals, column: has_outcomes}, cols: [by_carrier, over_time]}
      - visible: {query: totals, column: no_outcomes}
        text: No on-time rates, as these flights came without arrival delays.
      - {visible: {query: totals, column: has_causes}, cols: [causes, weather]}
      - visible: {query: totals, column: no_causes}
        text: No causes of delay, as these flights came without them.
