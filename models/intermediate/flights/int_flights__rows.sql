-- Each file's row of a possible date, with the delays that its other columns imply.
with floored as (
    select
        on_time.*,
        {%- for column in reported_columns() %}
            files.has_{{ column }},
        {%- endfor %}
        case
            when on_time.dep_delay < 0 then 0
            else coalesce(on_time.dep_delay, on_time.dep_delay_new)
        end as dep_floored,
        case
            when on_time.arr_delay < 0 then 0
            else coalesce(on_time.arr_delay, on_time.arr_delay_new)
        end as arr_floored
    from {{ ref('stg_flights__on_time') }} as on_time
    inner join {{ ref('stg_flights__files') }} as files on on_time.load_id = files.load_id
    where on_time.flight_date between files.earliest_possible_date and files.latest_possible_date
)

select
    load_id,
    line_number,
    flight_date,
    {{ reported_flags() }},
    dep_floored as dep_delay_new,
    arr_floored as arr_delay_new,
    case when arr_floored >= 15 then 1 when arr_floored < 15 then 0 else arr_del15 end as arr_del15,
    {{ reported_columns(but=['dep_delay_new', 'arr_delay_new', 'arr_del15']) | join(', ') }}
from floored
