models:
  - name: fct_flights
    description: >
      One row per flight, however many files hold it. No natural key is unique in BTS's data, so the
      key is the file and line. A column that no file reports for the flight is null.
    config:
      contract: {enforced: true}
      meta:
        # `filemart diff` takes two rows for one flight where these name only one.
        row_identity:
          [flight_date, carrier_code, flight_number, origin_airport_code, dest_airport_code]
    data_tests:
      - unique_and_not_null: {arguments: {columns: [load_id, line_number]}}
    columns:
      - name: load_id
        data_type: bigint
        description: The latest load that holds the flight.
      - name: line_number
        data_type: bigint
        description: Its line in that file.
      - name: flight_date
        data_type: date
        description: Scheduled day of departure, local.
      - name: flight_year
        data_type: integer
        description: Year of the flight date.
      - name: flight_month
        data_type: integer
        description: Month of the flight date, 1 to 12.
      - name: carrier_code
        data_type: varchar
        description: >
          The reporting carrier, or the marketing one if the file has no other. OH before 2013 is
          Comair, OH (1), since the code has passed to PSA.
      - name: marketing_carrier_code
        data_type: varchar
        description: The carrier that sold the seats.
      - name: flight_number
        data_type: integer
        description: The reporting carrier's number, else the marketing carrier's.
      - name: tail_number
        data_type: varchar
        description: >
          Registration of the aircraft as BTS has it, which in 2001 and 2002 is often garbled. Null
          for a placeholder such as UNKNOW.
      - name: origin_airport_id
        data_type: integer
        description: BTS's id of the origin airport.
      - name: origin_airport_code
        data_type: varchar
        description: Code of the origin airport.
      - name: origin_city_name
        data_type: varchar
        description: Its city with the state, as in Portland, OR.
      - name: origin_state_code
        data_type: varchar
        description: The state that the airport itself is in.
      - name: dest_airport_id
        data_type: integer
        description: BTS's id of the destination airport.
      - name: dest_airport_code
        data_type: varchar
        description: Code of the destination airport.
      - name: dest_city_name
        data_type: varchar
        description: Its city with the state, as in Portland, OR.
      - name: dest_state_code
        data_type: varchar
        description: The state that the airport itself is in.
      - name: scheduled_departure_at
        data_type: timestamp
        description: Scheduled departure, on the origin's clock.
      - name: actual_departure_at
        data_type: timestamp
        description: Actual departure, on the origin's clock.
      - name: scheduled_arrival_at
        data_type: timestamp
        description: Scheduled arrival, on the destination's clock.
      - name: actual_arrival_at
        data_type: timestamp
        description: Actual arrival, on the destination's clock.
      - name: departure_delay_minutes
        data_type: double
        description: Minutes of departure delay; negative when early.
      - name: departure_late_minutes
        data_type: double
        description: The same, but 0 when early.
      - name: arrival_delay_minutes
        data_type: double
        description: Minutes of arrival delay; negative when early.
      - name: arrival_late_minutes
        data_type: double
        description: The same, but 0 when early.
      - name: is_cancelled
        data_type: integer
        description: 1 if it was cancelled.
      - name: cancellation_code
        data_type: varchar
        description: Why; A is the carrier, B weather, C the air system and D security.
      - name: is_diverted
        data_type: integer
        description: 1 if it was diverted.
      - name: is_on_time
        data_type: integer
        description: >
          1 if it arrived less than 15 minutes late, 0 if later, cancelled or diverted. Null if the
          file has no arrival delay.
      - name: is_late
        data_type: integer
        description: >
          1 if it arrived 15 minutes late or more or, in a file with no arrival delay, has any cause
          filled in.
      - name: scheduled_elapsed_minutes
        data_type: double
        description: Scheduled minutes from gate to gate.
      - name: actual_elapsed_minutes
        data_type: double
        description: Actual minutes from gate to gate.
      - name: air_minutes
        data_type: double
        description: Minutes in the air.
      - name: distance_miles
        data_type: double
        description: Miles between the airports.
      - name: carrier_delay_minutes
        data_type: double
        description: Minutes of delay caused by the carrier; null if not filled in.
      - name: weather_delay_minutes
        data_type: double
        description: Minutes of delay caused by extreme weather; null if not filled in.
      - name: nas_delay_minutes
        data_type: double
        description: Minutes of delay caused by the national air system; null if not filled in.
      - name: security_delay_minutes
        data_type: double
        description: Minutes of delay caused by security; null if not filled in.
      - name: late_aircraft_delay_minutes
        data_type: double
        description: Minutes of delay caused by the aircraft's late arrival; null if not filled in.
      - name: reports_carrier_delay
        data_type: integer
        description: 1 if an empty carrier_delay_minutes means none, 0 if it means unknown.
      - name: reports_weather_delay
        data_type: integer
        description: 1 if an empty weather_delay_minutes means none, 0 if it means unknown.
      - name: reports_nas_delay
        data_type: integer
        description: 1 if an empty nas_delay_minutes means none, 0 if it means unknown.
      - name: reports_security_delay
        data_type: integer
        description: 1 if an empty security_delay_minutes means none, 0 if it means unknown.
      - name: reports_late_aircraft_delay
        data_type: integer
        description: 1 if an empty late_aircraft_delay_minutes means none, 0 if it means unknown.
      - name: wheels_off_at
        data_type: timestamp
        description: Take-off, on the origin's clock.
      - name: wheels_on_at
        data_type: timestamp
        description: Landing, on the destination's clock.
      - name: taxi_out_minutes
        data_type: double
        description: Minutes from leaving the gate to take-off.
      - name: taxi_in_minutes
        data_type: double
        description: Minutes from landing to reaching the gate.

unit_tests:
  - name: reporting_carrier_comes_before_marketing_carrier
    model: fct_flights
    given:
      - input: ref('int_flights__timed')
        format: csv
        rows: |
          line_number,reporting_carrier,iata_carrier,marketing_carrier
          1,XE (1),XE,CO
          2,,XE,CO
          3,,,CO
    expect:
      format: csv
      rows: |
        line_number,carrier_code
        1,XE (1)
        2,XE
        3,CO

  - name: comair_is_not_taken_for_psa
    model: fct_flights
    given:
      - input: ref('int_flights__timed')
        rows:
          - {flight_date: 2006-09-19, reporting_carrier: OH}
          - {flight_date: 2020-04-01, reporting_carrier: OH}
    expect:
      rows:
        - {flight_year: 2006, carrier_code: OH (1)}
        - {flight_year: 2020, carrier_code: OH}
