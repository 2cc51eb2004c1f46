{{ config(materialized='table') }}

with conflicts as (
    select distinct
        load_id,
        device_id,
        message_id,
        enqueued_at
    from {{ ref('int_telemetry__copies') }}
    where conflicts_in_file = 1
),

long_apart as (
    select * from {{ ref('int_telemetry__copies') }}
    where is_counted = 1 and {{ seconds_between('message_at', 'last_enqueued_at') }} > 3600
),

reused_ids as (
    select * from {{ ref('int_telemetry__copies') }}
    where reuses_id = 1
),

findings as (
    select
        'conflicting_values' as kind,
        load_id,
        concat(
            'Lines with the same device, message id and time have different readings, and only ',
            'the last counts. Messages: ', count(*), ', such as ',
            min(concat(message_id, ' of device ', device_id)), '.'
        ) as detail,
        'Give each message its own id. To change which counts, withdraw the file and mend it.'
            as advice
    from conflicts
    group by load_id
    union all
    select
        'impossible_clock' as kind,
        load_id,
        concat(
            'Messages dated in 1970, or over a day after the file came, are left out of hours, ',
            'alerts and first and last times. Messages: ', sum(impossible_times),
            ', such as those of device ', min(device_id), '.'
        ) as detail,
        'Set the clock of the device. To use these messages, withdraw the file and mend it.'
            as advice
    from {{ ref('int_telemetry__alert_deliveries') }}
    where impossible_times > 0
    group by load_id
    union all
    select
        'doubtful_redelivery' as kind,
        load_id,
        concat(
            'A device that reuses ids sent the same id and readings again over an hour later, ',
            'which counts as a redelivery. Messages: ', count(*), ', such as ',
            min(concat(message_id, ' of device ', device_id)), '.'
        ) as detail,
        'If those were new messages, give them new ids. Have the device send ids that never repeat.'
            as advice
    from long_apart
    where device_id in (select reused_ids.device_id from reused_ids)
    group by load_id
    union all
    select
        'no_readings' as kind,
        load_id,
        'It has no temperature, light or sound column, so its messages have no readings.' as detail,
        'Withdraw it. Then rename its columns, or drop it in a folder of landing/devices/.'
            as advice
    from {{ live_loads('telemetry', 'messages') }}
    where
        rows_loaded > 0 and column_names not like '%,temperature,%'
        and column_names not like '%,light,%' and column_names not like '%,sound,%'
)

{{ as_findings('telemetry') }}
