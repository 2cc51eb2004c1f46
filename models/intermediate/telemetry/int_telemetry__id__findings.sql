{{ config(materialized='table') }}

with deliveries as (
    select * from {{ ref('int_telemetry__alert_deliveries') }}
),

padded_counters as (
    select
        device_id,
        max(highest_padded_id) as highest_padded_id
    from deliveries
    group by device_id
),

stripped as (
    {{ stripped_device_ids('deliveries') }}
    union all
    -- A device that writes 0042 would not write 17.
    select
        deliveries.load_id,
        min(concat('the message ids of device ', deliveries.device_id)) as example
    from deliveries
    inner join padded_counters on deliveries.device_id = padded_counters.device_id
    where
        deliveries.highest_padded_id is null
        and deliveries.lowest_bare_id <= padded_counters.highest_padded_id
    group by deliveries.load_id
),

findings as (
    select
        'lost_zeros' as kind,
        load_id,
        concat(
            'Its ids lack the leading zeros that they have in other files, as when Excel has ',
            'saved it, so they count as other devices or messages. See ', min(example), '.'
        ) as detail,
        concat(
            'Withdraw it, and drop the file as its worker wrote it. If they really are two ',
            'devices, give one of them another id.'
        ) as advice
    from stripped
    group by load_id
)

{{ as_findings('telemetry') }}
