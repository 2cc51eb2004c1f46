with fields as (
    select
        fields.*,
        objects.loaded_at,
        case
            when lower(fields.field_path) = 'activity/duration' then 'duration'
            when lower(fields.field_path) in (
                    'md', 'mdbit', 'activity/md', 'activity/mdholeend',
                    'drillingparams/mdholestart', 'drillingparams/mdholestop',
                    'mdreport', 'distdrill', 'statusinfo/md', 'statusinfo/distdrill',
                    'surveystation/md', 'surveystation/tvd', 'trajectorystation/md',
                    'trajectorystation/tvd', 'trajectorystation/dispns', 'trajectorystation/dispew'
                ) then 'length'
            when lower(fields.field_path) in (
                    'surveystation/incl', 'surveystation/azi',
                    'trajectorystation/incl', 'trajectorystation/azi'
                ) then 'angle'
        end as quantity,
        max(case when {{ is_plan('lower(fields.field_value)') }} then 1 else 0 end)
            over (partition by fields.object_key) as has_plan
    from {{ ref('fct_drilling_fields') }} as fields
    inner join {{ ref('stg_drilling__objects') }} as objects
        on fields.load_id = objects.load_id and fields.object_number = objects.object_number
    where fields.object_type in ('message', 'bhaRun', 'drillReport', 'opsReport')
)

select
    fields.*,
    fields.numeric_value * units.factor as measure,
    -- Real reports go back before 1970, so only the days that stand for no date are too early.
    case
        when year(fields.time_value) <= 1900 or cast(fields.time_value as date) = '1970-01-01'
            then 'unset'
        when fields.has_plan = 0
            and not {{ is_possible_time('fields.time_value', 'fields.loaded_at') }}
            then 'future'
        when fields.time_value is not null then 'possible'
    end as clock
from fields
left join {{ ref('stg_drilling__units') }} as units
    on fields.quantity = units.quantity and lower(fields.unit) = units.unit
