models:
  - name: LapData
    description: One row per GPS reading. It is fct_lap_readings as existing reports expect it.
    config:
      contract: {enforced: true}
    data_tests:
      - unique_and_not_null: {arguments: {columns: [OutingId, LapTime, ReadingNumber]}}
    columns:
      - name: OutingId
        data_type: varchar(200)
        description: The outing's folder. Without one, when it started, as in 2014-06-05 / 13:02:03.
      - name: LapTime
        data_type: timestamp
        description: >
          The reading's time. UTC if the car gave an offset, and otherwise its own clock. An elapsed
          time counts from 1970-01-01 00:00.
      - name: ReadingNumber
        data_type: integer
        description: >
          Its place among its file's readings of that time, from 1, counting those that are dropped.
      - name: Lat
        data_type: double
        description: Latitude, in degrees north.
      - name: Lon
        data_type: double
        description: Longitude, in degrees east.
      - name: Speed
        data_type: double
        description: Speed, in the logger's own unit.
      - name: Revs
        data_type: double
        description: Engine speed, in revolutions a minute.
      - name: OilTemp
        data_type: double
        description: Oil temperature, in the logger's own unit.
      - name: BrakeTemp
        data_type: double
        description: Brake temperature, in the logger's own unit.
