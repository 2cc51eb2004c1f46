select
    cast(year(flight_date) as integer) as flight_year,
    changed_at_position
from {{ ref('stg_flights__changes') }}

union all

-- An airport that is named only by its id can get its code from a file of any year.
select
    cast(year(month_start) as integer) as flight_year,
    (
        select max(lake_reads.changed_at_position) from {{ ref('stg_lake__reads') }} as lake_reads
        where lake_reads.area = 'flights'
    ) as changed_at_position
from {{ ref('int_flights__route_months') }}
where
    (origin_airport_code is null and origin_airport_id is not null)
    or (dest_airport_code is null and dest_airport_id is not null)
