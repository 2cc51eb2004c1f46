-- The rows of shared dates, with the keys that match them. int_flights__contests uses contest_key.
with spelt as (
    select
        flights.*,
        shared.carrier_by,
        shared.compete_by,
        case shared.carrier_by
            when 'reporting' then coalesce(flights.reporting_carrier, flights.iata_carrier, '')
            when 'marketing' then coalesce(flights.marketing_carrier, '')
        end as spelt_carrier,
        case shared.carrier_by
            when 'reporting' then flights.reporting_flight_number
            when 'marketing' then flights.marketing_flight_number
        end as spelt_number,
        case shared.origin_by
            when 'code' then coalesce(flights.origin, '')
            when 'id' then coalesce({{ as_text('flights.origin_airport_id') }}, '')
        end as origin_key,
        case shared.dest_by
            when 'code' then coalesce(flights.dest, '')
            when 'id' then coalesce({{ as_text('flights.dest_airport_id') }}, '')
        end as dest_key
    from {{ ref('int_flights__rows') }} as flights
    inner join {{ ref('int_flights__shared_dates') }} as shared
        on flights.flight_date = shared.flight_date and flights.load_id = shared.load_id
),

numbered as (
    select
        *,
        case
            -- With no carrier or number, each row is a flight of its own.
            when carrier_by = 'none' then concat('#', load_id, '/', line_number)
            else concat({{ carrier_key('spelt_carrier') }}, '/', coalesce(spelt_number, -1))
        end as number_key
    from spelt
)

select
    *,
    case compete_by
        when 'airport' then coalesce(origin_key, dest_key)
        when 'number' then number_key
        else ''
    end as contest_key
from numbered
