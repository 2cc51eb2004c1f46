{{ by_group('load_id', changes_in='int_devices__load_changes') }}

-- Where the seed says that one field names another's value, each record has its own name for it.
with record_names as (
    select
        fields.load_id,
        fields.record_number,
        mappings.type_key,
        mappings.field_key,
        max(fields.field_text) as value_name
    from {{ ref('stg_devices__fields') }} as fields
    inner join {{ ref('int_devices__mappings') }} as mappings
        on fields.type_key = mappings.type_key and fields.field_key = mappings.name_field_key
    where mappings.name_key = '' and fields.field_text <> '' and {{ in_changed_groups() }}
    group by fields.load_id, fields.record_number, mappings.type_key, mappings.field_key
),

named as (
    select
        record_names.*,
        mappings.name_key
    from record_names
    left join {{ ref('int_devices__mappings') }} as mappings
        on record_names.type_key = mappings.type_key
            and record_names.field_key = mappings.field_key
            and lower(record_names.value_name) = mappings.name_key
),

judged as (
    select
        fields.*,
        mappings.metric as mapped_metric,
        -- The seed's name_field outranks the name that the loader found.
        case when mappings.name_field_key is null then fields.record_name end as found_name,
        named.value_name as mapped_name,
        case
            when mappings.unit is not null then mappings.unit
            when coalesce(mappings.scale, 1) = 1 and coalesce(mappings.add_offset, 0) = 0
                then fields.field_unit
        end as unit,
        {{ scaled('fields.field_number', 'mappings') }} as scaled_number,
        case
            when fields.field_role in ('device id', 'time') then fields.field_role
            when fields.field_role <> 'value' and coalesce(mappings.is_declared, 0) = 0
                then fields.field_role
            when fields.reading_at is null then 'no time'
            when fields.device_id is null then 'no device id'
            when mappings.outcome is not null then mappings.outcome
            when fields.field_number is null or fields.is_marker = 1 then 'not a number'
            when fields.is_bad = 1 then 'bad quality'
            when mappings.name_field_key is not null and named.value_name is null then 'no name'
            when mappings.name_field_key is null and fields.record_name = '' then 'no name'
            else 'reading'
        end as outcome
    from {{ ref('stg_devices__fields') }} as fields
    left join named
        on fields.load_id = named.load_id and fields.record_number = named.record_number
            and fields.field_key = named.field_key
    left join {{ ref('int_devices__mappings') }} as mentioned
        on fields.type_key = mentioned.type_key and fields.field_key = mentioned.field_key
            and mentioned.name_key = ''
    -- The mapping for this very name comes first, then the field's, then the type's for *.
    left join {{ ref('int_devices__mappings') }} as mappings
        on fields.type_key = mappings.type_key
            and coalesce(mentioned.field_key, '*') = mappings.field_key
            and coalesce(named.name_key, '') = mappings.name_key
    where {{ in_changed_groups('fields.load_id') }}
),

with_metric as (
    select
        *,
        case
            when found_name is null then coalesce(mapped_metric, mapped_name, own_name)
            when field_role = 'value' then coalesce(mapped_metric, found_name)
            else concat(found_name, '.', coalesce(mapped_metric, own_name))
        end as metric,
        case
            -- One metric for all of a historian's tags: each tag is a part of the device.
            when field_role = 'value' and mapped_metric is not null and found_name is not null
                then concat_ws('.', found_name, record_part)
            else record_part
        end as device_part
    from judged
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
    coalesce(mapped_name, case when field_role = 'value' then found_name end) as value_name,
    outcome,
    case when outcome = 'reading' then metric end as metric,
    case when outcome = 'reading' then scaled_number end as reading_value,
    case when outcome = 'reading' then unit end as unit,
    case when outcome = 'reading' then device_part end as device_part
from with_metric
