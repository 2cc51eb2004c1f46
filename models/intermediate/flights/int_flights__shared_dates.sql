-- Most dates are in one file and need no matching. For the others, this picks the columns for
-- carriers and airports that the date's files have in common.
{{ config(materialized='table') }}

with shared as (
    select flight_date
    from {{ ref('int_flights__file_dates') }}
    where is_possible = 1
    group by flight_date
    having count(*) > 1
),

files as (
    select
        flight_date,
        load_id,
        count(*) as rows_on_date,
        sign(count(origin)) as has_origin,
        sign(count(origin_airport_id)) as has_origin_id,
        sign(count(dest)) as has_dest,
        sign(count(dest_airport_id)) as has_dest_id,
        sign(count(coalesce(reporting_flight_number, marketing_flight_number))) as has_number,
        sign(count(coalesce(reporting_carrier, iata_carrier)))
        * sign(count(reporting_flight_number)) as has_reporting,
        sign(count(marketing_carrier)) * sign(count(marketing_flight_number)) as has_marketing
    from {{ ref('int_flights__rows') }}
    where flight_date in (select shared.flight_date from shared)
    group by flight_date, load_id
),

in_common as (
    select
        *,
        case
            when min(has_origin) over (partition by flight_date) = 1 then 'code'
            when min(has_origin_id) over (partition by flight_date) = 1 then 'id'
        end as shared_origin,
        case
            when min(has_dest) over (partition by flight_date) = 1 then 'code'
            when min(has_dest_id) over (partition by flight_date) = 1 then 'id'
        end as shared_dest,
        -- A file that numbers no flights has no say in which carrier the others are compared by.
        case
            when max(has_marketing - has_reporting) over (partition by flight_date) < 1
                then 'reporting'
            when max(has_reporting - has_marketing) over (partition by flight_date) < 1
                then 'marketing'
        end as shared_carrier,
        min(has_reporting + has_marketing) over (partition by flight_date) as fewest_carriers
    from files
)

select
    flight_date,
    load_id,
    rows_on_date,
    has_number,
    case
        when coalesce(shared_origin, shared_dest) is not null then 'airport'
        when shared_carrier is not null and fewest_carriers > 0 then 'number'
        else 'date'
    end as compete_by,
    -- With no spelling in common, a file can still be matched with those spelt like itself.
    case
        when has_reporting + has_marketing = 0 then 'none'
        when shared_carrier is not null then shared_carrier
        when has_reporting = 1 then 'reporting'
        else 'marketing'
    end as carrier_by,
    case
        when coalesce(shared_origin, shared_dest) is not null then coalesce(shared_origin, 'none')
        when has_origin = 1 then 'code'
        when has_origin_id = 1 then 'id'
        else 'none'
    end as origin_by,
    case
        when coalesce(shared_origin, shared_dest) is not null then coalesce(shared_dest, 'none')
        when has_dest = 1 then 'code'
        when has_dest_id = 1 then 'id'
        else 'none'
    end as dest_by
from in_common
