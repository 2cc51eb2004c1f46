{{ config(materialized='table') }}

with stretches as (
    select
        stretches.*,
        outvoted.fault,
        avg({{ as_double('case when outvoted.fault is null then 0 else 1 end') }}) over (
            partition by stretches.log_key, stretches.series_in_log
            order by stretches.stretch_number rows between 2 preceding and 2 following
        ) as outvoted_share
    from {{ ref('int_drilling__stretches') }} as stretches
    left join {{ ref('int_drilling__outvoted_stretches') }} as outvoted
        on stretches.log_key = outvoted.log_key
            and stretches.series_in_log = outvoted.series_in_log
            and stretches.stretch_number = outvoted.stretch_number
),

-- A known depth outranks the vote. It refutes a stretch that was deeper by that minute, and
-- confirms one that passes through it.
checked as (
    select
        stretches.log_key,
        stretches.series_in_log,
        stretches.stretch_number,
        case
            when min(depths.depth_m) < stretches.shallowest_m - {{ joint_m() }} then 'refuted'
            when min(depths.depth_m) <= stretches.deepest_m + {{ joint_m() }}
                and min(depths.measured_at) <= stretches.last_at
                then null
            when stretches.fault is not null then stretches.fault
            -- In a burst of noise, some reading will fit the curve by chance.
            when stretches.readings = 1 and stretches.outvoted_share > 0.5 then 'noise'
        end as fault
    from stretches
    left join {{ ref('stg_drilling__known_depths') }} as depths
        on stretches.wellbore_key = depths.wellbore_key
            and stretches.first_at < {{ add_minutes('depths.measured_at', 1) }}
    group by
        stretches.log_key, stretches.series_in_log, stretches.stretch_number, stretches.last_at,
        stretches.shallowest_m, stretches.deepest_m, stretches.readings, stretches.fault,
        stretches.outvoted_share
)

select
    spans.*,
    {{ as_text('checked.fault') }} as fault
from {{ ref('int_drilling__depth_spans') }} as spans
inner join checked
    on spans.log_key = checked.log_key
        and spans.series_in_log = checked.series_in_log
        and spans.stretch_number = checked.stretch_number
