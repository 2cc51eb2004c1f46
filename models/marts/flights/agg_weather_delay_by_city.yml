models:
  - name: agg_weather_delay_by_city
    description: >
      One row per origin city that has a flight with its weather delay filled in. A flight whose file
      gives no city takes its airport's from dim_airports, and is left out if no file gives one.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [origin_city_name]}}
    columns:
      - name: origin_city_name
        data_type: varchar
        description: The city with its state, as in Portland, OR. Letter case makes no other city.
      - name: flights
        data_type: bigint
        description: Flights from it whose weather delay is not null.
      - name: avg_weather_delay_minutes
        data_type: double
        description: Their mean weather delay, in minutes. Carriers give causes for late flights only.

unit_tests:
  - name: city_is_known_by_its_state_and_not_by_its_letter_case
    model: agg_weather_delay_by_city
    given:
      - input: ref('int_flights__labelled')
        format: csv
        rows: |
          origin_city_name,flights_with_weather_delay,weather_delay_minutes
          "Portland, OR",3,30
          "PORTLAND, OR",1,0
          "Portland, ME",1,4
          "Boise, ID",0,
          ,1,99
      - {input: ref('dim_airports'), rows: []}
    expect:
      rows:
        - {origin_city_name: "Portland, OR", flights: 4, avg_weather_delay_minutes: 7.5}
        - {origin_city_name: "Portland, ME", flights: 1, avg_weather_delay_minutes: 4}

  - name: flight_with_no_city_takes_that_of_its_airport
    model: agg_weather_delay_by_city
    given:
      - input: ref('int_flights__labelled')
        format: csv
        rows: |
          origin,origin_city_name,flights_with_weather_delay,weather_delay_minutes
          OMA,"Omaha, NE",1,10
          OMA,,3,70
      - {input: ref('dim_airports'), rows: [{airport_code: OMA, city_name: "Omaha, NE"}]}
    expect:
      rows: [{origin_city_name: "Omaha, NE", flights: 4, avg_weather_delay_minutes: 20}]
