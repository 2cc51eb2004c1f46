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
)

select
    type_key,
    field_key,
    name_key,
    nullif(max(last_name_field), '') as name_field_key,
    nullif(max(metric), '') as metric,
    nullif(max(unit), '') as unit,
    max(case when problem is null then scale end) as scale,
    max(case when problem is null then add_offset end) as add_offset,
    max(problem) as problem
from checked
group by type_key, field_key, name_key
