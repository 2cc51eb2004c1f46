-- A curve whose unit changes between files has a row for each: their values cannot be compared.
with log_values as (
    select
        log_values.*,
        {{ recorded('log_values.log_value') }} as believed_value,
        case
            when {{ is_possible_since_1971('log_values.measured_at', 'curves.loaded_at') }}
                then log_values.measured_at
        end as possible_at
    from {{ ref('fct_log_values') }} as log_values
    inner join {{ ref('int_drilling__curves') }} as curves
        on log_values.load_id = curves.load_id and log_values.curve_number = curves.curve_number
),

by_file as (
    select
        load_id,
        curve_number,
        count(*) as value_count,
        count(log_text) as text_count,
        count(believed_value) as number_count,
        min(believed_value) as min_value,
        max(believed_value) as max_value,
        sum(believed_value) as value_sum,
        min(depth_m) as min_depth_m,
        max(depth_m) as max_depth_m,
        min(possible_at) as first_measured_at,
        max(possible_at) as last_measured_at
    from log_values
    group by load_id, curve_number
),

curves as (
    select
        *,
        row_number() over (
            partition by log_key, log_pass, lower(mnemonic), occurrence, unit
            order by
                case when log_name is null then 1 else 0 end, load_id desc, curve_number desc
        ) as recency
    from {{ ref('int_drilling__curves') }}
)

select
    curves.log_key,
    curves.log_pass,
    max(case when curves.recency = 1 then curves.mnemonic end) as mnemonic,
    curves.occurrence,
    coalesce(curves.unit, '') as unit,
    curves.wellbore_key,
    curves.well_uid,
    curves.wellbore_uid,
    curves.log_uid,
    curves.log_type,
    max(case when curves.recency = 1 then curves.log_name end) as log_name,
    max(case when curves.recency = 1 then curves.service_company end) as service_company,
    max(case when curves.recency = 1 then curves.index_type end) as index_type,
    max(case when curves.recency = 1 then curves.curve_description end) as curve_description,
    cast(coalesce(sum(by_file.value_count), 0) as bigint) as value_count,
    cast(coalesce(sum(by_file.text_count), 0) as bigint) as text_count,
    min(by_file.min_value) as min_value,
    max(by_file.max_value) as max_value,
    sum(by_file.value_sum) / nullif(sum(by_file.number_count), 0) as avg_value,
    min(by_file.min_depth_m) as min_depth_m,
    max(by_file.max_depth_m) as max_depth_m,
    min(by_file.first_measured_at) as first_measured_at,
    max(by_file.last_measured_at) as last_measured_at
from curves
left join by_file on curves.load_id = by_file.load_id and curves.curve_number = by_file.curve_number
group by
    curves.log_key, curves.log_pass, lower(curves.mnemonic), curves.occurrence, curves.unit,
    curves.wellbore_key, curves.well_uid, curves.wellbore_uid, curves.log_uid, curves.log_type
