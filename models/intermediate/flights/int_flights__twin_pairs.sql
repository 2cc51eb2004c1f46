-- Which twin is which? A file may list them in another order, or correct only one. Each row takes
-- the twin of the fullest file that it is most like, and those left over pair off in order.
with twins as (
    select * from {{ ref('int_flights__twins') }}
),

candidates as (
    select
        own.flight_date,
        own.flight_key,
        own.load_id,
        own.line_number,
        own.copy_number,
        other.copy_number as twin_number,
        case when own.crs_dep_time = other.crs_dep_time then 4 else 0 end
        + case when own.dep_time = other.dep_time then 1 else 0 end
        + case when own.tail_number = other.tail_number then 1 else 0 end
        + case when own.cancelled = other.cancelled then 1 else 0 end
        - abs(own.copy_number - other.copy_number) / 100.0 as likeness
    from twins as own
    inner join twins as other
        on own.flight_date = other.flight_date
            and own.flight_key = other.flight_key
            and own.fullest_load_id = other.load_id
            -- Twenty at a time, or a line pasted 100,000 times would never finish.
            and floor((own.copy_number - 1) / 20) = floor((other.copy_number - 1) / 20)
),

ranked as (
    select
        *,
        row_number() over (
            partition by load_id, line_number order by likeness desc, twin_number asc
        ) as own_choice,
        row_number() over (
            partition by flight_date, flight_key, load_id, twin_number
            order by likeness desc, copy_number asc
        ) as twins_choice
    from candidates
),

chosen as (
    select
        *,
        case when own_choice = 1 and twins_choice = 1 then 1 else 0 end as is_best
    from ranked
),

marked as (
    select
        *,
        max(is_best) over (partition by load_id, line_number)
        + max(is_best) over (partition by flight_date, flight_key, load_id, twin_number) as taken
    from chosen
),

left_over as (
    select
        load_id,
        line_number,
        twin_number,
        dense_rank() over (partition by flight_date, flight_key, load_id order by copy_number)
        - dense_rank() over (partition by flight_date, flight_key, load_id order by twin_number)
            as places_apart
    from marked
    where taken = 0
)

select
    load_id,
    line_number,
    twin_number
from chosen
where is_best = 1
union all
select
    load_id,
    line_number,
    twin_number
from left_over
where places_apart = 0
