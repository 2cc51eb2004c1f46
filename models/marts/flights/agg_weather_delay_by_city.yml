models:
  - name: agg_weather_delay_by_city
    description: One row per origin city that has a flight with its weather delay filled in.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [origin_city_name]}}
    columns:
      - name: origin_city_name
        data_type: varchar
        description: The city with its state, as in Portland, OR.
      - name: flights
        data_type: bigint
        description: Flights from it whose weather delay is not null.
      - name: avg_weather_delay_minutes
        data_type: double
        description: Their mean weather delay, in minutes.

unit_tests:
  - name: mean_weather_delay_counts_zeros_but_not_nulls
    model: agg_weather_delay_by_city
    given:
      - input: ref('fct_flights')
        rows:
          - {origin_city_name: "Portland, OR", weather_delay_minutes: 15}
          - {origin_city_name: "Portland, OR", weather_delay_minutes: 0}
          - {origin_city_name: "Portland, OR"}
          - {origin_city_name: "Portland, ME", weather_delay_minutes: 4}
          - {origin_city_name: "Boise, ID"}
          - {weather_delay_minutes: 99}
    expect:
      rows:
        - {origin_city_name: "Portland, OR", flights: 2, avg_weather_delay_minutes: 7.5}
        - {origin_city_name: "Portland, ME", flights: 1, avg_weather_delay_minutes: 4}
