with reported as (
    select
        object_key,
        item_number,
        item_uid as activity_uid,
        {{ field('activity/dTimStart', 'time_value') }} as started_at,
        {{ field('activity/dTimEnd', 'time_value') }} as ended_at,
        {{ hours_between_fields('activity/dTimStart', 'activity/dTimEnd') }} as elapsed_hours,
        {{ field('activity/duration', 'measure') }} as stated_hours,
        coalesce(
            {{ field('activity/md', 'measure') }}, {{ field('activity/mdHoleEnd', 'measure') }}
        ) as md_m,
        {{ field('activity/phase') }} as phase,
        lower({{ field('activity/activityCode') }}) as standard_code,
        lower({{ field('activity/detailActivity') }}) as activity_detail,
        lower({{ field('activity/proprietaryCode') }}) as proprietary_code,
        lower({{ field('activity/typeActivityClass') }}) as activity_class,
        lower({{ field('activity/state') }}) as activity_state,
        lower({{ field('activity/stateDetailActivity') }}) as state_detail,
        lower({{ field('activity/productive') }}) as productive,
        lower({{ field('activity/itemState') }}) as own_item_state,
        {{ field('activity/comments') }} as comments
    from {{ ref('int_drilling__operation_fields') }}
    where lower(field_path) like 'activity/%'
    group by object_key, item_number, item_uid
),

activities as (
    select
        reported.*,
        reports.*,
        row_number() over (partition by reports.report_key order by reported.item_number)
            as activity_number,
        case
            when {{ is_plan('coalesce(reported.own_item_state, reports.item_state)') }} then 1
            else 0
        end as is_plan
    from reported
    inner join {{ ref('int_drilling__reports') }} as reports
        on reported.object_key = reports.report_key
),

-- A morning report repeats the night's activities, and the rig's report repeats the operator's.
-- The best report of an activity counts, but one that only plans it never replaces what was done.
compared as (
    select
        *,
        first_value(precedence) over (
            partition by well_uid, wellbore_key, started_at, ended_at
            order by is_plan, precedence rows unbounded preceding
        ) as best_precedence
    from activities
)

select
    *,
    case
        when stated_hours >= 0 then stated_hours
        when elapsed_hours >= 0 then elapsed_hours
    end as activity_hours
from compared
where precedence = best_precedence or started_at is null
