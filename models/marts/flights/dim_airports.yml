models:
  - name: dim_airports
    description: One row per airport that a flight left from or was bound for.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [airport_code]}}
    columns:
      - name: airport_code
        data_type: varchar
        description: Its code, or its id if no file gives a code for it.
      - name: airport_id
        data_type: integer
        description: BTS's id.
      - name: city_name
        data_type: varchar
        description: Its city with the state, as last reported.
      - name: state_code
        data_type: varchar
        description: The state that it is in.
      - name: last_flight_date
        data_type: date
        description: Date of its newest flight.

unit_tests:
  - name: airport_takes_the_newest_name_that_any_file_gives
    model: dim_airports
    given:
      - input: ref('int_flights__airports')
        format: csv
        rows: |
          airport_code,airport_id,city_name,last_flight_date
          PHF,14098,Newport News,2001-01-01
          PHF,,Newport News/Williamsburg,2015-01-01
          PHF,,,2020-01-01
    expect:
      rows:
        - {airport_code: PHF, airport_id: 14098, city_name: Newport News/Williamsburg}
