{{ config(materialized='table') }}

with files as (
    select
        load_id,
        sum(case when outcome = 'reading' then value_count else 0 end) as readings,
        sum(case when outcome in ('no time', 'no device id', 'no name') then number_count end)
            as unplaced_numbers,
        sum(misdated_count) as misdated_records,
        sum(unavailable_count) as unavailable_values
    from {{ ref('int_devices__file_fields') }}
    group by load_id
),

-- Such as 3.25- or "ca. 20", in a field whose other values are readings.
garbled as (
    select
        load_id,
        field_name,
        sum(garbled_count) as garbled_values
    from {{ ref('int_devices__file_fields') }}
    group by load_id, field_name, value_name
    having sum(garbled_count) > 0 and count(case when outcome = 'reading' then 1 end) > 0
),

stripped as (
    {{ stripped_device_ids(ref('int_devices__alert_deliveries')) }}
),

findings as (
    -- A machine that is switched off sends only UNAVAILABLE, and nothing is wrong with its file.
    select
        'no_readings' as kind,
        load_id,
        {{ as_text("'None of its values is a reading.'") }} as detail,
        concat(
            'fct_unmapped_device_fields says why. Correct the seeds and run `filemart reload` ',
            'with its name, or withdraw it.'
        ) as advice
    from files
    where readings = 0 and unavailable_values = 0
    union all
    select
        'unplaced_values' as kind,
        load_id,
        concat('Numbers left out for want of a time, a device or a name: ', unplaced_numbers, '.')
            as detail,
        concat(
            'fct_unmapped_device_fields lists them. Name their fields in seeds/device_types.csv, ',
            'then run `filemart reload` with the name of the file or its folder.'
        ) as advice
    from files
    where readings > 0 and unplaced_numbers > 0
    union all
    select
        'impossible_clock' as kind,
        load_id,
        concat(
            'Records dated over a day after the file came, or in 1970: ', misdated_records,
            '. They take no part in when a device was seen.'
        ) as detail,
        'Set the clock of the device. Withdraw the file, and send it again corrected.' as advice
    from files
    where misdated_records > 0
    union all
    select
        'garbled_numbers' as kind,
        load_id,
        concat(
            'Values left out that have digits but are not numbers: ', sum(garbled_values),
            ', such as in ', min(field_name), '.'
        ) as detail,
        'fct_unmapped_device_fields shows them. Send the file again corrected.' as advice
    from garbled
    group by load_id
    union all
    select
        'rejected_rows' as kind,
        load_id,
        concat('Records set aside: ', rows_rejected, '.') as detail,
        concat(
            'fct_rejected_rows says why. Send them again corrected, or correct ',
            'seeds/device_types.csv and run `filemart reload` with the name of the file.'
        ) as advice
    from {{ ref('stg_devices__loads') }}
    where rows_rejected > 0
    union all
    select
        'lost_zeros' as kind,
        load_id,
        concat(
            'Its ids lack the leading zeros that they have in other files, as when Excel has ',
            'saved it, so they count as other devices. See ', example, '.'
        ) as detail,
        concat(
            'Withdraw it, and drop the file as the device wrote it. If they really are two ',
            'devices, give one of them another id.'
        ) as advice
    from stripped
)

{{ as_findings('devices') }}
