{{ by_group('load_id', changes_in='int_devices__load_changes') }}

with mappings as (
    select * from {{ ref('int_devices__mappings') }}
),

named as (
    select
        fields.load_id,
        fields.record_number,
        mappings.type_key,
        mappings.field_key,
        max(fields.field_text) as value_name
    from {{ ref('stg_devices__fields') }} as fields
    inner join mappings
        on fields.type_key = mappings.type_key and fields.field_key = mappings.name_field_key
    where mappings.name_key = '' and fields.field_text <> '' and {{ in_changed_groups() }}
    group by fields.load_id, fields.record_number, mappings.type_key, mappings.field_key
)

select
    named.load_id,
    named.record_number,
    named.field_key,
    named.value_name,
    mappings.name_key
from named
left join mappings
    on
        named.type_key = mappings.type_key
        and named.field_key = mappings.field_key
        and lower(named.value_name) = mappings.name_key
