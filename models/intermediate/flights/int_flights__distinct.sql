select
    load_id,
    line_number,
    flight_date,
    {{ for_reported_columns('@, has_@') }}
from {{ ref('int_flights__rows') }}
where flight_date not in (
    select shared.flight_date from {{ ref('int_flights__shared_dates') }} as shared
)

union all

select
    load_id,
    line_number,
    flight_date,
    {{ for_reported_columns('@, has_@') }}
from {{ ref('int_flights__merged') }}
