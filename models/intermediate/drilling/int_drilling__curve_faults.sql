{{ by_group('log_key', changes_in='stg_drilling__changes') }}

with curves as (
    select * from {{ ref('int_drilling__curves') }}
    where {{ in_changed_groups() }}
),

-- Few files repeat an index or lack one, and only those need a look at each value.
odd_rows as (
    select load_id
    from {{ ref('stg_drilling__log_values') }}
    where load_id in (select curves.load_id from curves)
    group by load_id, measured_at, index_value
    having min(data_row) < max(data_row) or (measured_at is null and index_value is null)
),

odd_indexes as (
    select
        log_values.load_id,
        max(log_values.curve_number) as curve_number,
        case
            when log_values.measured_at is null and log_values.index_value is null then 'no_index'
            when {{ any_differs('log_values.log_value', 'log_values.log_text') }} then 'conflict'
        end as fault
    from {{ ref('stg_drilling__log_values') }} as log_values
    inner join curves
        on log_values.load_id = curves.load_id and log_values.curve_number = curves.curve_number
    where log_values.load_id in (select odd_rows.load_id from odd_rows)
    group by
        log_values.load_id, curves.series_number, log_values.measured_at, log_values.index_value
),

-- This reads only the values that count, so a later file that corrects one clears its fault.
odd_values as (
    select
        log_values.load_id,
        log_values.curve_number,
        case
            when not {{ is_possible_since_1971('log_values.measured_at', 'curves.loaded_at') }}
                then 'clock'
            when log_values.log_value is not null and {{ recorded('log_values.log_value') }} is null
                then 'likely_null'
        end as fault
    from {{ ref('fct_log_values') }} as log_values
    inner join curves
        on log_values.load_id = curves.load_id and log_values.curve_number = curves.curve_number
),

faults as (
    select * from odd_indexes
    where fault is not null
    union
    select * from odd_values
    where fault is not null
)

select
    curves.log_key,
    curves.load_id,
    curves.mnemonic,
    {{ as_text('faults.fault') }} as fault
from faults
inner join curves on faults.load_id = curves.load_id and faults.curve_number = curves.curve_number
