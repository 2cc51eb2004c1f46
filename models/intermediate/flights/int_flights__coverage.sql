-- At each date and airport the file with the most rows counts, with all that can be matched to it.
{{ config(materialized='table') }}

with sizes as (
    select
        flight_date,
        airport,
        load_id,
        count(*) as row_count
    from {{ ref('int_flights__keyed') }}
    group by flight_date, airport, load_id
),

ranked as (
    select
        *,
        first_value(load_id) over (
            partition by flight_date, airport order by row_count desc, load_id desc
        ) as largest_load_id
    from sizes
),

shared as (
    select * from {{ ref('int_flights__shared_dates') }}
)

select
    ranked.flight_date,
    ranked.airport,
    ranked.load_id,
    ranked.row_count,
    ranked.largest_load_id,
    case
        when ranked.load_id = ranked.largest_load_id then null
        when own.has_number = 0 or largest.has_number = 0 then 'no flight number to match them by'
        when 'none' in (own.carrier_by, largest.carrier_by) then 'no carrier to match them by'
        when own.carrier_by <> largest.carrier_by then 'marketing against reporting carriers'
        when own.origin_by = largest.origin_by and own.dest_by = largest.dest_by then null
        when 'none' in (own.origin_by, largest.origin_by)
            and 'none' in (own.dest_by, largest.dest_by) then 'origins against destinations'
        else 'airport ids against codes'
    end as set_aside_reason
from ranked
inner join shared as own
    on ranked.flight_date = own.flight_date and ranked.load_id = own.load_id
inner join shared as largest
    on ranked.flight_date = largest.flight_date and ranked.largest_load_id = largest.load_id
