{{ rebuild_by('load_id', 'int_device_load_changes') }}

with fields as (
    select * from {{ ref('stg_devices__fields') }}
    where {{ in_changed_groups() }}
),

mappings as (
    select * from {{ ref('int_device_mappings') }}
),

mapped_types as (
    select distinct type_key from mappings
),

mapped_fields as (
    select * from {{ ref('int_device_mapped_fields') }}
),

-- Where one field names the metric and another holds its value.
record_names as (
    select
        fields.load_id,
        fields.record_number,
        fields.field_key,
        max(nullif(fields.field_text, '')) as value_name
    from fields
    inner join mapped_fields
        on fields.type_key = mapped_fields.type_key and fields.field_key = mapped_fields.field_key
    where mapped_fields.is_name = 1
    group by fields.load_id, fields.record_number, fields.field_key
),

-- The row for this very name comes first, then the field's, then the type's row for *.
chosen as (
    select
        fields.*,
        record_names.value_name,
        mapped_fields.is_name,
        case when mapped_fields.name_field_key is null then fields.own_name end as unpaired_name,
        case
            when by_name.name_key is not null or mapped_fields.has_general_row = 1
                then fields.field_key
            else '*'
        end as chosen_field,
        coalesce(by_name.name_key, '') as chosen_name
    from fields
    left join mapped_fields
        on fields.type_key = mapped_fields.type_key and fields.field_key = mapped_fields.field_key
    left join record_names
        on
            fields.load_id = record_names.load_id
            and fields.record_number = record_names.record_number
            and mapped_fields.name_field_key = record_names.field_key
    left join mappings as by_name
        on
            fields.type_key = by_name.type_key and fields.field_key = by_name.field_key
            and lower(record_names.value_name) = by_name.name_key
),

judged as (
    select
        chosen.*,
        coalesce(mappings.metric, chosen.value_name, chosen.unpaired_name) as metric,
        mappings.unit,
        mappings.scale,
        mappings.divisor,
        mappings.add_offset,
        case
            when chosen.field_role is not null then chosen.field_role
            when chosen.reading_at is null then 'no time'
            when chosen.device_id is null then 'no device id'
            when chosen.is_name = 1 and chosen.chosen_field = '*' then 'name'
            when mappings.problem is not null then 'mistyped mapping'
            when mapped_types.type_key is not null and mappings.type_key is null then 'no mapping'
            -- The bound keeps scaling from overflowing.
            when chosen.field_number is null or abs(chosen.field_number) > 1e200 then 'not a number'
            when coalesce(chosen.value_name, chosen.unpaired_name) is null then 'no name'
            else 'reading'
        end as outcome
    from chosen
    left join mapped_types on chosen.type_key = mapped_types.type_key
    left join mappings
        on
            chosen.type_key = mappings.type_key and chosen.chosen_field = mappings.field_key
            and chosen.chosen_name = mappings.name_key
)

select
    load_id,
    record_number,
    field_position,
    line_number,
    device_type,
    device_id,
    reading_at,
    field_name,
    field_text,
    field_number,
    value_name,
    outcome,
    case when outcome = 'reading' then metric end as metric,
    case
        when outcome = 'reading'
            then
                coalesce(field_number / divisor, field_number * scale, field_number)
                + coalesce(add_offset, 0)
    end as reading_value,
    case when outcome = 'reading' then unit end as unit,
    {{ build_stamp() }} as build_stamp
from judged
