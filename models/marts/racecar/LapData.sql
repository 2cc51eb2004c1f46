-- Existing reports fix these names' case.
-- noqa: disable=AL09
select
    outing_id as OutingId,
    lap_time as LapTime,
    reading_number as ReadingNumber,
    lat as Lat,
    lon as Lon,
    speed as Speed,
    revs as Revs,
    oil_temp as OilTemp,
    brake_temp as BrakeTemp
from {{ ref('fct_lap_readings') }}
