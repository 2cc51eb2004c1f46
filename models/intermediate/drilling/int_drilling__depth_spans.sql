-- Each depth curve, cut into stretches and spans. _drilling__depth_models.yml outlines the method.
{{ by_group('log_key', changes_in='stg_drilling__changes') }}

with steps as (
    select
        *,
        {{ previous_reading('reading', back=2) }} as before_previous_m,
        {{ previous_reading('reading') }} as previous_m,
        {{ next_reading('reading') }} as next_m,
        {{ previous_reading('measured_at') }} as previous_at,
        {{ previous_reading('load_id') }} as previous_load_id
    from {{ ref('int_drilling__readings') }}
    where meaning <> 'rop' and is_too_large = 0 and is_blank = 0 and {{ in_changed_groups() }}
),

-- Between readings that are hours apart speed proves little, but a peak or a dip that lasts for
-- one reading shows itself by coming straight back.
shapes as (
    select
        steps.*,
        coalesce(paces.pace_m_per_h, {{ speed_limit('steps.meaning') }}) as pace_m_per_h,
        case
            when steps.meaning = 'hole_depth'
                and steps.reading > steps.next_m + {{ joint_m() }}
                and steps.reading > steps.previous_m + {{ joint_m() }}
                and steps.next_m >= steps.previous_m - {{ joint_m() }}
                then 1
            else 0
        end as is_peak,
        case
            when steps.previous_m < steps.before_previous_m - {{ joint_m() }}
                and steps.reading >= steps.before_previous_m - {{ joint_m() }}
                then 1
            else 0
        end as follows_dip,
        {{ seconds_between('steps.previous_at', 'steps.measured_at') }} as seconds
    from steps
    left join {{ ref('int_drilling__paces') }} as paces
        on steps.log_key = paces.log_key and steps.series_in_log = paces.series_in_log
),

-- A stretch is a run of readings each of which can follow from the one before. A span is a part
-- of it with no step over a joint, in one hour and one file.
starts as (
    select
        *,
        case
            when is_peak = 0 and follows_dip = 0 and reading >= previous_m - {{ joint_m() }}
                and reading <= previous_m + {{ reach_m('seconds', 'pace_m_per_h') }}
                then 0
            else 1
        end as starts_stretch,
        case
            when reading - previous_m <= {{ joint_m() }}
                and load_id = previous_load_id
                and {{ start_of_hour('measured_at') }} = {{ start_of_hour('previous_at') }}
                then 0
            else 1
        end as starts_span
    from shapes
),

numbered as (
    select
        *,
        {{ curve_so_far('starts_stretch') }} as stretch_number,
        {{ curve_so_far('starts_span') }} as span_number
    from starts
)

select
    log_key,
    wellbore_key,
    series_in_log,
    meaning,
    load_id,
    cast(stretch_number as bigint) as stretch_number,
    min(mnemonic) as mnemonic,
    max(pace_m_per_h) as pace_m_per_h,
    min(measured_at) as first_at,
    max(measured_at) as last_at,
    max(case when starts_stretch = 0 and reading > previous_m then measured_at end) as deepened_at,
    max(case when starts_span = 1 or starts_stretch = 1 then reading end) as first_m,
    min(reading) as shallowest_m,
    max(reading) as deepest_m,
    max(is_peak) as is_peak,
    count(*) as readings
from numbered
group by log_key, wellbore_key, series_in_log, meaning, load_id, stretch_number, span_number
