with mentions as (
    select
        type_key,
        field_key,
        name_field_key,
        case when name_key = '' then 1 else 0 end as has_general_row,
        0 as is_name
    from {{ ref('int_device_mappings') }}
    union all
    select
        type_key,
        name_field_key as field_key,
        null as name_field_key,
        0 as has_general_row,
        1 as is_name
    from {{ ref('int_device_mappings') }}
    where name_field_key is not null
)

select
    type_key,
    field_key,
    max(name_field_key) as name_field_key,
    max(has_general_row) as has_general_row,
    max(is_name) as is_name
from mentions
group by type_key, field_key
