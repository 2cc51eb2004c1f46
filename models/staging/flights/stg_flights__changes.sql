select
    flight_date,
    changed_at_position
from {{ rows_ever_loaded(source('flights', 'on_time')) }}
