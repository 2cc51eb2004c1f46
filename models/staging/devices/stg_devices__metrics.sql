with trimmed as (
    select
        lower(trim(coalesce(device_type, ''))) as type_key,
        lower(trim(coalesce(field, ''))) as field_key,
        lower(trim(coalesce(name_field, ''))) as name_field_key,
        lower(trim(coalesce(name_value, ''))) as name_key,
        trim(coalesce(metric, '')) as metric,
        trim(coalesce(unit, '')) as unit,
        coalesce(nullif(trim(scale), ''), '1') as scale_text,
        coalesce(nullif(trim(add_offset), ''), '0') as offset_text
    from {{ ref('device_metrics') }}
)

select
    type_key,
    field_key,
    name_field_key,
    name_key,
    metric,
    unit,
    scale_text,
    offset_text,
    {{ typed_number('scale_text') }} as scale,
    {{ typed_number('offset_text') }} as add_offset
from trimmed
where concat(type_key, field_key, metric) <> ''
