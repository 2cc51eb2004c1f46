{{ config(materialized='table') }}

with devices as (
    select distinct
        lower(device_type) as type_key,
        device_id
    from {{ ref('int_alerts__notable_deliveries') }}
),

metrics as (
    select distinct
        lower(device_type) as type_key,
        lower(metric) as metric_key
    from {{ ref('int_alerts__metric_hours') }}
),

-- A rule for silence has no metric, so any device of its type matches it.
watchable as (
    select
        type_key,
        metric_key
    from metrics
    union
    select
        type_key,
        '' as metric_key
    from devices
),

unmatched as (
    select
        'unmatched_rule' as kind,
        lower(rules.device_type) as type_key,
        concat(
            'In seeds/alert_rules.csv, rule "', rules.rule_id, '" cannot fire: no device',
            case when rules.device_type <> '' then concat(' of type "', rules.device_type, '"') end,
            ' has sent ', coalesce(nullif(rules.metric, ''), 'a file'), '.'
        ) as detail
    from {{ ref('stg_alerts__rules') }} as rules
    where
        -- The rule `classic` comes with the project, which may never have such devices.
        not (rules.rule_id = 'classic' and rules.metric in ('value1', 'value2'))
        and not exists (
            select 1 from watchable
            where
                watchable.metric_key = lower(rules.metric)
                and lower(rules.device_type) in ('', watchable.type_key)
        )
    union all
    select
        'unmatched_rhythm' as kind,
        rhythms.type_key,
        concat(
            'In seeds/delivery_rhythms.csv, a row matches nothing: no device',
            case when rhythms.device_id <> '' then concat(' "', rhythms.device_id, '"') end,
            ' of type "', rhythms.type_key, '" has sent a file.'
        ) as detail
    from {{ ref('stg_alerts__rhythms') }} as rhythms
    where
        not exists (
            select 1 from devices
            where
                devices.type_key = rhythms.type_key
                and rhythms.device_id in ('', devices.device_id)
        )
),

-- Before the first file nothing can match. A row for telemetry waits for that area's first file.
findings as (
    select distinct
        unmatched.kind,
        unmatched.detail,
        'Check its spelling. If its files are still to come, this goes when they do.' as advice
    from unmatched
    where
        exists (
            select 1 from devices
            where unmatched.type_key <> 'telemetry' or devices.type_key = 'telemetry'
        )
)

{{ as_findings('alerts', load_id='null') }}
