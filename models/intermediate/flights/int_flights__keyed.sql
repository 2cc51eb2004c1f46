-- The rows of shared dates, with the airport at which files compete and the key they match by.
with spelt as (
    select
        flights.*,
        shared.carrier_by,
        shared.shares_airports,
        case shared.carrier_by
            when 'reporting' then coalesce(flights.reporting_carrier, flights.iata_carrier)
            when 'marketing' then flights.marketing_carrier
        end as carrier,
        case shared.carrier_by
            when 'reporting' then flights.reporting_flight_number
            when 'marketing' then flights.marketing_flight_number
        end as flight_number,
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
)

select
    *,
    -- Ids against codes might be any airport, so such files compete for the whole date.
    case when shares_airports = 1 then coalesce(origin_key, dest_key) else '' end as airport,
    case
        -- With no carrier or number, each row is a flight of its own.
        when carrier_by = 'none' then concat('#', load_id, '/', line_number)
        else
            concat(
                -- One file's unique code XE (1) is another's IATA code XE.
                case when carrier like '% (_)' then left(carrier, 2) else coalesce(carrier, '') end,
                '/', coalesce(flight_number, -1),
                '/', coalesce(origin_key, ''),
                '/', coalesce(dest_key, '')
            )
    end as flight_key
from spelt
