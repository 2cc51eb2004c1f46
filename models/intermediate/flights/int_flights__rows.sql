-- Each file's row, with the delays that its other columns imply.
with compared as (
    select
        on_time.*,
        {{ for_reported_columns('files.has_@') }},
        -- In some years BTS leaves a delay of exactly 0 empty.
        case when on_time.dep_time % 2400 = on_time.crs_dep_time % 2400 then 0 end as dep_zero,
        case
            when on_time.cancelled = 1 or on_time.diverted = 1 then null
            when on_time.arr_time % 2400 = on_time.crs_arr_time % 2400 then 0
        end as arr_zero
    from {{ ref('stg_flights__on_time') }} as on_time
    inner join {{ ref('stg_flights__files') }} as files on on_time.load_id = files.load_id
),

filled as (
    select
        *,
        case when has_dep_delay = 1 then coalesce(dep_delay, dep_zero) end as dep_signed,
        case when has_arr_delay = 1 then coalesce(arr_delay, arr_zero) end as arr_signed,
        case
            when dep_delay < 0 then 0
            when has_dep_delay_new = 1 then coalesce(dep_delay, dep_delay_new, dep_zero)
        end as dep_floored,
        case
            when arr_delay < 0 then 0
            when has_arr_delay_new = 1 then coalesce(arr_delay, arr_delay_new, arr_zero)
        end as arr_floored
    from compared
)

select
    load_id,
    line_number,
    flight_date,
    dep_signed as dep_delay,
    dep_floored as dep_delay_new,
    arr_signed as arr_delay,
    arr_floored as arr_delay_new,
    case
        when arr_floored >= 15 then 1
        when arr_floored < 15 then 0
        when has_arr_del15 = 1 then coalesce(arr_del15, arr_zero)
    end as arr_del15,
    {{ for_reported_columns(
        '@', but=['dep_delay', 'dep_delay_new', 'arr_delay', 'arr_delay_new', 'arr_del15']
    ) }},
    {{ for_reported_columns('has_@') }}
from filled
