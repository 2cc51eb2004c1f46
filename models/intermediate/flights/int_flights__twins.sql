-- Twins are different flights with one key, such as a cancelled one and its replacement. The file
-- with the most rows of that key, the fullest, says how many there are.
{{ by_group('flight_date', changes_in='stg_flights__changes') }}

with changed as (
    select
        flight_date,
        flight_key,
        load_id,
        line_number,
        crs_dep_time
    from {{ ref('int_flights__counted') }}
    where {{ in_changed_groups() }}
),

repeated as (
    select
        flight_date,
        flight_key,
        load_id,
        row_number() over (
            partition by flight_date, flight_key
            order by count(*) desc, count(crs_dep_time) desc, load_id asc
        ) as fullness_rank
    from changed
    group by flight_date, flight_key, load_id
    having count(*) > 1
)

select
    changed.*,
    repeated.load_id as fullest_load_id
from changed
inner join repeated
    on changed.flight_date = repeated.flight_date and changed.flight_key = repeated.flight_key
where repeated.fullness_rank = 1
