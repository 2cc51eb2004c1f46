-- The stations of a wellbore's daily reports make one trajectory.
{{ config(materialized='table') }}

with fields as (
    select
        fields.wellbore_key,
        fields.load_id,
        fields.object_number,
        fields.item_number,
        fields.line_number,
        fields.field_value,
        fields.unit,
        fields.numeric_value,
        fields.measure,
        fields.time_value,
        replace(replace(lower(fields.field_path), 'surveystation/', ''), 'trajectorystation/', '')
            as field_path
    from {{ ref('int_drilling__operation_fields') }} as fields
    inner join {{ ref('int_drilling__reports') }} as reports
        on fields.object_key = reports.report_key
    where fields.wellbore_key is not null
        and (
            lower(fields.field_path) like 'surveystation/%'
            or lower(fields.field_path) like 'trajectorystation/%'
        )
        and not {{ is_plan('reports.item_state') }}
)

select
    concat(wellbore_key, ' / daily reports') as trajectory_key,
    wellbore_key,
    load_id,
    min(line_number) as line_number,
    object_number as trajectory_number,
    item_number as record_number,
    {{ as_text('null') }} as station_uid,
    {{ field('typeTrajStation') }} as station_type,
    lower({{ field('statusTrajStation') }}) as station_status,
    coalesce({{ field('dTim', 'time_value') }}, {{ field('dTimStn', 'time_value') }})
        as surveyed_at,
    {{ field('md', 'numeric_value') }} as md,
    {{ field('md', 'unit') }} as md_unit,
    {{ field('md', 'measure') }} as md_m,
    {{ field('tvd', 'measure') }} as tvd_m,
    {{ field('incl', 'measure') }} as inclination_deg,
    {{ field('azi', 'measure') }} as azimuth_deg,
    {{ field('dispNs', 'measure') }} as north_m,
    {{ field('dispEw', 'measure') }} as east_m
from fields
group by wellbore_key, load_id, object_number, item_number
