-- A mistyped row stays, so that its field gives no readings rather than unscaled ones.
{{ config(materialized='table') }}

with distinct_rows as (
    select distinct * from {{ ref('stg_devices__metrics') }}
),

compared as (
    select
        *,
        min(name_field_key) over (partition by type_key, field_key) as first_name_field,
        max(name_field_key) over (partition by type_key, field_key) as last_name_field,
        count(*) over (partition by type_key, field_key, name_key) as versions
    from distinct_rows
),

checked as (
    select
        *,
        case
            when type_key = '' then 'device_type is empty'
            when field_key = '' then 'field is empty'
            when scale is null or not abs(scale) between 1e-100 and 1e100
                then concat('scale is ', scale_text, '; use a number other than 0, such as 0.1')
            when add_offset is null or not abs(add_offset) <= 1e100
                then concat('add_offset is ', offset_text, '; use a number such as -273.15')
            when name_key <> '' and name_field_key = '' then 'name_value needs a name_field'
            when field_key = '*' and concat(metric, name_field_key) <> ''
                then 'the field * takes no metric and no name_field'
            when name_field_key <> '' and name_key = '' and metric <> ''
                then 'every name would be one metric; fill name_value or empty metric'
            when first_name_field <> last_name_field then 'its rows differ in name_field'
            when versions > 1 then 'it has several rows that differ; keep one'
        end as problem
    from compared
),

merged as (
    select
        type_key,
        field_key,
        name_key,
        max(last_name_field) as name_field_key,
        max(metric) as metric,
        max(unit) as unit,
        max(case when problem is null then scale end) as scale,
        max(case when problem is null then add_offset end) as add_offset,
        max(problem) as problem
    from checked
    group by type_key, field_key, name_key
)

select
    type_key,
    field_key,
    name_key,
    nullif(name_field_key, '') as name_field_key,
    nullif(metric, '') as metric,
    nullif(unit, '') as unit,
    scale,
    -- 3 * 0.1 is just over 0.3, which would trip a rule; 3 / 10 is not.
    case when 1 / nullif(round(1 / scale, 0), 0) = scale then round(1 / scale, 0) end as divisor,
    add_offset,
    problem
from merged
