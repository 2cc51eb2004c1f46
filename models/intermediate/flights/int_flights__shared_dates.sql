-- Most dates are in one file and need no matching. For the rest: what can files be compared by?
{{ config(materialized='table') }}

with shared as (
    select flight_date
    from {{ ref('stg_flights__on_time') }}
    group by flight_date
    having min(load_id) <> max(load_id)
),

files as (
    select
        flight_date,
        load_id,
        sign(count(origin)) as has_origin,
        sign(count(origin_airport_id)) as has_origin_id,
        sign(count(dest)) as has_dest,
        sign(count(dest_airport_id)) as has_dest_id,
        sign(count(coalesce(reporting_flight_number, marketing_flight_number))) as has_number,
        sign(count(coalesce(reporting_carrier, iata_carrier)))
        * sign(count(reporting_flight_number)) as has_reporting,
        sign(count(marketing_carrier)) * sign(count(marketing_flight_number)) as has_marketing
    from {{ ref('stg_flights__on_time') }}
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
        min(case when has_marketing = 1 then has_reporting else 1 end)
            over (partition by flight_date) as reporting_will_do,
        min(case when has_reporting = 1 then has_marketing else 1 end)
            over (partition by flight_date) as marketing_will_do
    from files
)

select
    flight_date,
    load_id,
    has_number,
    case
        when has_reporting = 1 and (reporting_will_do = 1 or marketing_will_do = 0) then 'reporting'
        when has_marketing = 1 then 'marketing'
        else 'none'
    end as carrier_by,
    case when coalesce(shared_origin, shared_dest) is null then 0 else 1 end as shares_airports,
    -- With no spelling in common, a file can still be matched with those spelt like itself.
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
