models:
  - name: delays
    description: >
      One row per origin city. It is agg_weather_delay_by_city as existing reports expect it.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [OriginCityName]}}
    columns:
      - name: OriginCityName
        data_type: varchar(50)
        description: The city with its state, without apostrophes, cut to 50 characters.
      - name: WeatherDelay
        data_type: double
        description: Mean weather delay, in minutes.

unit_tests:
  - name: cities_that_become_one_name_are_averaged_by_flights
    model: delays
    given:
      - input: ref('agg_weather_delay_by_city')
        rows:
          - {origin_city_name: "Martha's Vineyard, MA", flights: 3, avg_weather_delay_minutes: 10}
          - {origin_city_name: "Marthas Vineyard, MA", flights: 1, avg_weather_delay_minutes: 20}
    expect:
      rows:
        - {OriginCityName: "Marthas Vineyard, MA", WeatherDelay: 12.5}
