{{ config(materialized='table') }}

with reports as (
    select
        object_key as report_key,
        object_type as report_type,
        object_name as report_name,
        wellbore_key,
        well_uid,
        wellbore_uid,
        load_id,
        object_number,
        {{ field('dTimStart', 'time_value') }} as period_started_at,
        {{ field('dTimEnd', 'time_value') }} as period_ended_at,
        {{ field('dTim', 'time_value') }} as reported_at,
        count(case
            when lower(field_path) in ('dtimstart', 'dtimend', 'dtim') and clock <> 'possible'
                then 1
        end) as wrong_clocks,
        coalesce({{ field('statusInfo/md', 'measure') }}, {{ field('mdReport', 'measure') }})
            as md_m,
        coalesce(
            {{ field('statusInfo/distDrill', 'measure') }}, {{ field('distDrill', 'measure') }}
        ) as drilled_m,
        lower({{ field('commonData/itemState') }}) as item_state,
        case
            when {{ is_plan('lower(' ~ field('commonData/itemState') ~ ')') }} then 4
            when lower({{ field('versionKind') }}) = 'final' then 1
            when lower({{ field('versionKind') }}) = 'preliminary' then 3
            else 2
        end as version_rank
    from {{ ref('int_drilling__operation_fields') }}
    where object_type in ('drillReport', 'opsReport')
    group by
        object_key, object_type, object_name, wellbore_key, well_uid, wellbore_uid, load_id,
        object_number
),

-- A day may be planned, reported as preliminary and again as final, often under other uids.
ranked as (
    select
        *,
        row_number() over (order by version_rank asc, load_id desc, object_number desc)
            as precedence,
        row_number() over (
            partition by well_uid, wellbore_key, period_started_at, period_ended_at
            order by version_rank asc, load_id desc, object_number desc
        ) as precedence_in_period
    from reports
),

-- The rig's own report has one time, at which its 24 hours end.
periods as (
    select
        *,
        coalesce(period_started_at, {{ add_minutes('reported_at', -1440) }}) as from_at,
        coalesce(period_ended_at, reported_at) as to_at
    from ranked
    where precedence_in_period = 1 or period_started_at is null
)

select
    report_key,
    report_type,
    report_name,
    wellbore_key,
    well_uid,
    wellbore_uid,
    item_state,
    from_at as period_started_at,
    to_at as period_ended_at,
    case when wrong_clocks = 0 then {{ seconds_between('from_at', 'to_at') }} end as period_seconds,
    md_m as report_md_m,
    drilled_m,
    load_id,
    precedence
from periods
