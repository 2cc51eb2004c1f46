{{ config(materialized='table') }}

with fields as (
    select * from {{ ref('int_drilling__operation_fields') }}
),

times as (
    select * from fields
    where lower(field_path) in (
            'dtim', 'dtimstart', 'dtimend', 'dtimstop', 'dtimstartdrilling', 'dtimstopdrilling',
            'activity/dtimstart', 'activity/dtimend'
        )
),

backwards as (
    select load_id from {{ ref('fct_bha_runs') }}
    where stopped_at < started_at
    union all
    select load_id from {{ ref('int_drilling__activities') }}
    where elapsed_hours < 0
),

stations as (
    select
        load_id,
        md
    from {{ ref('stg_drilling__stations') }}
    union all
    select
        load_id,
        md
    from {{ ref('int_drilling__reported_stations') }}
),

faults as (
    select
        load_id,
        'unreadable_value' as kind,
        concat(min(field_path), ' is not a date and time, and is null in the marts.') as detail
    from times
    where time_value is null
    group by load_id
    union all
    select
        load_id,
        'unreadable_value' as kind,
        concat(min(field_path), ' is not a number, and is null in the marts.') as detail
    from fields
    where quantity is not null
        and {{ try_double('field_value') }} is null
        and lower(field_value) <> 'nan'
    group by load_id
    union all
    select
        load_id,
        'impossible_clock' as kind,
        concat(
            min(field_path), ' is over a day after the file came, or from a clock that was never ',
            'set. It is shown, but no hours are counted between it and a sound time.'
        ) as detail
    from times
    where clock <> 'possible'
    group by load_id
    union all
    select distinct
        load_id,
        'impossible_clock' as kind,
        'A run or an activity ends before it starts, so its times give it no hours.' as detail
    from backwards
    union all
    -- Times with no offset are an hour out when the clocks change.
    select distinct
        load_id,
        'conflicting_values' as kind,
        'The duration of an activity does not match its start and end. The duration stands.'
            as detail
    from {{ ref('int_drilling__activities') }}
    where elapsed_hours >= 0 and abs(activity_hours - elapsed_hours) > 1.01
    union all
    select distinct
        load_id,
        'rows_set_aside' as kind,
        'Some stations have a null value, such as -999.25, as their depth. They are left out.'
            as detail
    from stations
    where md is null
    union all
    select distinct
        load_id,
        'rows_set_aside' as kind,
        'A report gives a depth but not its period, so it is not in agg_wellbore_days.' as detail
    from {{ ref('int_drilling__reports') }}
    where (report_md_m > 0 or drilled_m > 0)
        and (period_started_at is null or period_ended_at is null or period_seconds <= 0)
),

findings as (
    select
        *,
        'Correct the file, withdraw this one and drop the new one.' as advice
    from faults
)

{{ as_findings('drilling') }}
