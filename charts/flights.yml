title: Flights

variables:
  year: {input: select, data_type: number, options: {query: years}}
  month: {input: select, data_type: number, options: {query: calendar}}
  carrier: {input: select, options: {query: carriers}}

queries:
  years: select distinct flight_year from agg_carrier_months order by 1 desc

  calendar: |
    select distinct flight_month as value, monthname(make_date(2000, flight_month, 1)) as label
    from agg_carrier_months where {{ filter('flight_year', year) }} order by value

  # Some airlines have flown under two codes.
  names: |
    select
        carrier_code,
        if(count(*) over (partition by carrier_name) > 1, format('{} ({})', carrier_name, carrier_code), carrier_name)
            as name
    from (select distinct carrier_code, carrier_name from agg_carrier_months)

  carriers: |
    select distinct carrier_code as value, name as label
    from agg_carrier_months inner join {{ queries.names }} using (carrier_code)
    where {{ filter('flight_year', year) }} and {{ filter('flight_month', month) }}
    order by lower(label)

  months: |
    select *, make_date(flight_year, flight_month, 1) as month
    from agg_carrier_months
    where {{ filter('flight_year', year) }} and {{ filter('flight_month', month) }}
        and {{ filter('carrier_code', carrier) }}

  totals: |
    select
        count(*) > 0 as has_data,
        count(*) = 0 as is_empty,
        sum(flights) as flights,
        count(distinct carrier_code) as carriers,
        sum(flights - flights_with_outcome) as unjudged,
        count(distinct month) as months,
        count(distinct month) filter (has_every_day = 0) as partial_months,
        coalesce(sum(flights_with_outcome), 0) > 0 as has_outcomes,
        not has_outcomes as no_outcomes,
        exists (from {{ queries.causes }}) as has_causes,
        not exists (from {{ queries.causes }}) as no_causes,
        concat_ws(
            ' to ', strftime(min(month), '%b %Y'), strftime(nullif(max(month), min(month)), '%b %Y')
        ) as period
    from {{ queries.months }}
    left join (select flight_year, flight_month, has_every_day from agg_flight_coverage)
        using (flight_year, flight_month)

  flights: |
    select *, coalesce(carrier_code, 'Unknown') as carrier from fct_flights
    where {{ filter('flight_year', year) }} and {{ filter('flight_month', month) }}
        and {{ filter('carrier', carrier) }}

  # Files differ in their columns, so each rate is of the flights for which it is known.
  rates: |
    select
        avg(is_on_time) as on_time,
        avg(coalesce(is_late, 0)) filter (is_on_time is not null) as late,
        avg(is_cancelled) as cancelled,
        format('Of {:,} with an outcome', count(is_on_time)) as of_outcomes,
        format('Of {:,} that report it', count(is_cancelled)) as of_cancellations
    from {{ queries.flights }}

  by_carrier: |
    select
        if(length(name) > 60, left(name, 60) || '…', name) as "Carrier",
        sum(on_time_flights) / sum(flights_with_outcome) as "On time"
    from {{ queries.months }} inner join {{ queries.names }} using (carrier_code)
    where flights_with_outcome > 0
    group by all order by "On time", "Carrier" limit 60

  over_time: |
    with days as (
        select flight_date, sum(is_on_time) as on_time, count(is_on_time) as flights
        from {{ queries.flights }} where is_on_time is not null group by all
    ),
    span as (select if(max(flight_date) - min(flight_date) < 366, 'day', 'month') as grain from days)
    select
        date_trunc(grain, flight_date)::date as date, grain,
        sum(on_time) / sum(flights) as "On time"
    from days, span group by all order by date

  causes: |
    unpivot (
        select
            sum(carrier_delay_minutes) / 60 as "Carrier",
            sum(weather_delay_minutes) / 60 as "Extreme weather",
            sum(nas_delay_minutes) / 60 as "National air system",
            sum(security_delay_minutes) / 60 as "Security",
            sum(late_aircraft_delay_minutes) / 60 as "Late aircraft"
        from agg_delay_causes
        where {{ filter('flight_year', year) }} and {{ filter('flight_month', month) }}
            and {{ filter('carrier_code', carrier) }}
    ) on columns(*) into name cause value hours

  # A flight whose file has no city takes its airport's, as in the mart.
  weather_delays: |
    select weather_delay_minutes, coalesce(origin_city_name, by_code.city_name, by_id.city_name) as city
    from {{ queries.flights }}
    left join dim_airports as by_code on origin_airport_code = by_code.airport_code
    left join (select airport_id, arg_max(city_name, last_flight_date) as city_name from dim_airports group by all) as by_id
        on origin_airport_code is null and origin_airport_id = by_id.airport_id
    where weather_delay_minutes is not null

  cities: |
    select
        count(distinct lower(city)) as cities,
        count(*) - count(city) as cityless,
        cities > 0 as has_cities,
        cities = 0 and cityless > 0 as lacks_cities
    from {{ queries.weather_delays }}

  # The mart has no year or carrier, so it only gives each city its one spelling.
  weather: |
    select
        origin_city_name as "City",
        avg(weather_delay_minutes) as minutes,
        count(*) as "Flights"
    from {{ queries.weather_delays }}
    inner join (select origin_city_name from agg_weather_delay_by_city) on lower(origin_city_name) = lower(city)
    group by 1 order by minutes desc, "City" limit 100

charts:
  flights: {type: kpi, query: totals, value: flights, label: Flights, support: {value: period}}
  on_time:
    type: kpi
    query: rates
    value: on_time
    label: On time
    support: {value: of_outcomes}
    style: &percent {value: {format: percent}}
  late:
    type: kpi
    query: rates
    value: late
    label: 15 minutes late or more
    support: {value: of_outcomes}
    style: *percent
  cancelled:
    type: kpi
    query: rates
    value: cancelled
    label: Cancelled
    support: {value: of_cancellations}
    style: *percent

  by_carrier:
    title: On-time rate by carrier
    subtitle: >-
      {{ queries.by_carrier.rows | length }} of {{ queries.totals.one.carriers }}, least punctual first.
      Cancelled and diverted flights are not on time.
      {% if queries.totals.one.unjudged %}Flights with no arrival delay are left out.{% endif %}
    type: bar
    query: by_carrier
    x: Carrier
    y: On time
    y_label: Flights on time
    sort: {by: On time, order: asc}
    style:
      orientation: horizontal
      axis_x: {title: {visible: false}}
      axis_y: {labels: {format: percent}}
      marks: {bar: {size: 20, labels: {visible: true, position: above, format: percent}}}

  over_time:
    title: On-time rate over time
    subtitle: >-
      {% for row in queries.over_time.rows[:1] %}By {{ row.grain }}.{% endfor %}
      {% if queries.totals.one.partial_months %}{{ queries.totals.one.partial_months }} of
      {{ queries.totals.one.months }} months lack some days.{% endif %}
      {% if queries.totals.one.unjudged %}Flights with no arrival delay are left out.{% endif %}
    type: scatter  # a line would bridge the days that no file has
    query: over_time
    x: date
    y: On time
    height: 260
    x_label: Flight date
    y_label: Flights on time
    style:
      axis_x: {grid: {visible: false}}
      axis_y: {labels: {format: percent}, scale: {continuous: {domain: [0, 1]}}}

  causes:
    title: Causes of delay
    subtitle: >-
      As carriers report them, for flights late by 15 minutes or more.
      {% if queries.causes.rows | length < 5 %}The files give {{ queries.causes.rows | length }} of the 5.{% endif %}
    type: bar
    query: causes
    x: cause
    y: hours
    y_label: Arrival delay (hours)
    height: 260
    style:
      axis_x: {title: {visible: false}}
      marks: {bar: {size: 20, labels: {visible: true, position: above, format: ",.1f"}}}

  weather:
    title: The worst cities for weather
    subtitle: >-
      {{ queries.weather.rows | length }} of {{ queries.cities.one.cities | format('integer') }}.
      The mean is of the departures that report a weather delay, 0 included.
      {% if queries.cities.one.cityless %}No file gives the city of {{ queries.cities.one.cityless | format('integer') }} more.{% endif %}
    type: table
    query: weather
    style:
      pagination: {page_rows: 10}
      columns:
        minutes: {label: Mean delay (minutes), format: .1f}
        Flights: {format: integer}

rows:
  - visible: {query: totals, column: is_empty}
    text: No flights to show. Drop BTS on-time files in `landing/flights/` and run `filemart run`.
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [flights, on_time, late, cancelled]
      - {visible: {query: totals, column: has_outcomes}, rows: [over_time]}
      - cols:
          - rows:
              - {visible: {query: totals, column: has_outcomes}, rows: [by_carrier]}
              - visible: {query: totals, column: no_outcomes}
                text: No on-time rates, as these flights came without arrival delays.
          - rows:
              - {visible: {query: totals, column: has_causes}, rows: [causes]}
              - {visible: {query: cities, column: has_cities}, rows: [weather]}
              - visible: {query: cities, column: lacks_cities}
                text: No weather by city, as no file gives the cities of these flights' airports.
              - visible: {query: totals, column: no_causes}
                text: No causes of delay, as these flights came without them.
