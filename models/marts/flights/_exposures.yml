exposures:
  - name: flights_board
    label: Flights
    type: dashboard
    description: On-time rates, causes of delay and the worst cities for weather.
    owner: {name: Analytics}
    depends_on:
      - ref('agg_carrier_months')
      - ref('agg_delay_causes')
      - ref('agg_flight_coverage')
      - ref('agg_weather_delay_by_city')
      - ref('dim_airports')
      - ref('fct_flights')
