-- One flight cannot leave twice at one time, yet BTS lists a few so, and people paste rows twice.
-- This reads the fact, which has only the rows that count and is quicker to group than the lake.
{{ by_group('flight_date', changes_in='stg_flights__changes') }}

select
    flight_date,
    carrier_code,
    flight_number,
    count(*) as row_count,
    min(load_id) as load_id
from {{ ref('fct_flights') }}
where
    {{ in_changed_groups() }}
    -- A file that leaves out part of the key may well repeat the rest.
    and carrier_code is not null
    and flight_number is not null
    and (origin_airport_code is not null or origin_airport_id is not null)
    and (dest_airport_code is not null or dest_airport_id is not null)
group by
    flight_date,
    carrier_code,
    flight_number,
    origin_airport_code,
    origin_airport_id,
    dest_airport_code,
    dest_airport_id,
    scheduled_departure_at
having count(*) > 1
