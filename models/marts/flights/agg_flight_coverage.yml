models:
  - name: agg_flight_coverage
    description: One row per month that has flights, with how much of the month the files cover.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [flight_year, flight_month]}}
    columns:
      - name: flight_year
        data_type: integer
        description: Year of the flight date.
      - name: flight_month
        data_type: integer
        description: Month of the flight date, 1 to 12.
      - name: days_in_month
        data_type: integer
        description: Days that the month has in the calendar.
      - name: days_with_flights
        data_type: integer
        description: Those of them with any flight.
      - name: has_every_day
        data_type: integer
        description: 1 if no day is missing. The files may still lack carriers or airports.
      - name: first_flight_date
        data_type: date
        description: Its first day with a flight.
      - name: last_flight_date
        data_type: date
        description: Its last day with a flight.
      - name: flights
        data_type: bigint
        description: Scheduled flights, cancelled and diverted ones included.
      - name: fewest_daily_flights
        data_type: bigint
        description: Flights on the quietest day that has any. Far below the most, a day is partial.
      - name: most_daily_flights
        data_type: bigint
        description: Flights on the busiest day.
      - name: carriers
        data_type: integer
        description: Carriers that the files name.
      - name: origin_airports
        data_type: integer
        description: Origin airports that the files name.

unit_tests:
  - name: month_with_two_days_of_flights_is_not_whole
    model: agg_flight_coverage
    given:
      - input: ref('fct_flights')
        rows:
          - {flight_date: 2024-02-01}
          - {flight_date: 2024-02-01}
          - {flight_date: 2024-02-29}
          - {flight_date: 2023-12-31}
      - input: ref('int_flights__labelled')
        rows:
          - {month_start: 2024-02-01, carrier_code: AA, origin: OMA}
          - {month_start: 2024-02-01, carrier_code: AA, origin: ORD}
          - {month_start: 2023-12-01, origin: Unknown}
    expect:
      format: csv
      rows: |
        flight_month,days_in_month,days_with_flights,has_every_day,flights,fewest_daily_flights,carriers,origin_airports
        2,29,2,0,3,1,1,2
        12,31,1,0,1,1,0,0
