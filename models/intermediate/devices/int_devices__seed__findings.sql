{{ config(materialized='table') }}

with fields as (
    select
        lower(device_type) as type_key,
        lower(field_name) as field_key,
        lower(value_name) as name_key,
        min(case
            when outcome = 'no mapping' and number_count > 0
                then coalesce(nullif(value_name, ''), field_name)
        end) as unmapped_name
    from {{ ref('int_devices__file_fields') }}
    group by lower(device_type), lower(field_name), lower(value_name)
),

declared as (
    select
        *,
        concat('seeds/device_metrics.csv, the row for ', concat_ws(
            ', ', type_key, field_key, nullif(name_key, '')
        )) as place
    from {{ ref('int_devices__declared_mappings') }}
),

-- A type may be declared before its first file comes, so only types with files are judged.
unmatched as (
    select
        declared.place,
        coalesce(nullif(declared.name_key, ''), declared.field_key) as wanted,
        min(fields.unmapped_name) as unmapped_name
    from declared
    inner join fields on declared.type_key = fields.type_key
    where declared.problem is null and declared.field_key <> '*'
    group by declared.place, declared.field_key, declared.name_key
    having
        count(case
            when declared.field_key = fields.field_key
                and declared.name_key in ('', fields.name_key) then 1
        end) = 0
),

-- A type with no files looks misspelt if a type with no rows has its fields and its first letter.
strays as (
    select
        declared.type_key,
        min(fields.type_key) as likely_type
    from declared
    inner join fields on declared.field_key = fields.field_key
    where declared.type_key not in (select seen.type_key from fields as seen)
        and fields.type_key not in (select mapped.type_key from declared as mapped)
        and left(declared.type_key, 1) = left(fields.type_key, 1)
        -- The shipped rows are for types that a project may never have.
        and declared.type_key not like 'demo%' and declared.type_key not like 'mtconnect%'
    group by declared.type_key
),

findings as (
    select
        'mistyped_mapping' as kind,
        concat(place, ': ', problem, '. Its field gives no readings.') as detail,
        {{ as_text("'Correct the row.'") }} as advice
    from declared
    where problem is not null
    union all
    select
        'unmatched_mapping' as kind,
        concat(
            place, ': ', wanted, ' is in no file',
            case
                when unmapped_name <> '' then concat(', and ', unmapped_name, ' is unmapped')
            end, '.'
        ) as detail,
        'Correct the row, or delete it. fct_unmapped_device_fields lists unused fields.' as advice
    from unmatched
    union all
    select
        'unmatched_mapping' as kind,
        concat(
            'seeds/device_metrics.csv: the type ', type_key, ' has no files, and ', likely_type,
            ' has its fields but no rows.'
        ) as detail,
        'Correct the type, or drop its first file.' as advice
    from strays
)

{{ as_findings('devices', load_id='null') }}
