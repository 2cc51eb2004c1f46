{{ config(materialized='table') }}

with hole_days as (
    select distinct
        wellbore_key,
        cast(first_at as date) as drilling_date
    from {{ ref('int_drilling__depth_spans') }}
    where meaning = 'hole_depth'
),

left_out as (
    -- A bit above the rig floor, and a rate of zero, are no faults.
    select
        load_id,
        mnemonic,
        cast(measured_at as date) as drilling_date,
        case
            when is_too_large = 0 then 'zero'
            when meaning = 'rop' then 'rate'
            else 'spike'
        end as cause
    from {{ ref('int_drilling__readings') }}
    where is_too_large = 1 or (is_blank = 1 and meaning = 'hole_depth')
    union all
    -- Drillers reset the bit's depth as they trip, which matters only where it stands in.
    select
        spans.load_id,
        spans.mnemonic,
        cast(spans.first_at as date) as drilling_date,
        spans.fault as cause
    from {{ ref('int_drilling__judged_spans') }} as spans
    left join hole_days
        on spans.wellbore_key = hole_days.wellbore_key
            and cast(spans.first_at as date) = hole_days.drilling_date
    where spans.fault is not null
        and (spans.meaning = 'hole_depth' or hole_days.drilling_date is null)
    union all
    select
        load_id,
        mnemonic,
        drilling_date,
        fault as cause
    from {{ ref('int_drilling__new_hole') }}
    where fault is not null
),

ranked as (
    select
        *,
        row_number() over (partition by load_id, cause order by drilling_date, mnemonic) as place
    from left_out
),

findings as (
    select
        load_id,
        case when cause = 'rate' then 'rates_left_out' else 'depths_left_out' end as kind,
        concat(
            mnemonic,
            case cause
                when 'zero' then ' reads zero or less'
                when 'rate' then ' reads 1,000 m/h or more'
                when 'spike' then ' leaps to a depth that the hole cannot have had'
                when 'start' then ' starts at a depth that the drilling after it does not fit'
                when 'trip' then ' goes down as fast as a trip, with no hole depth to go by'
                when 'fall' then ' falls above the depth already reached'
                when 'jump' then ' deepens faster than a rig drills'
            end,
            ', first on ', drilling_date, '. ',
            case
                when cause = 'jump' then 'The new depth stands, but the jump is not in metres_made.'
                when cause = 'trip' then 'The depth stands, but that descent is not in metres_made.'
                else 'Such readings are left out of agg_wellbore_days.'
            end
        ) as detail,
        case
            when cause = 'fall'
                then concat(
                        'If the curve follows the bit, make it bit_depth in ',
                        'drilling_mnemonics.csv. A sidetrack needs a wellbore of its own.'
                    )
            when cause = 'jump'
                then concat(
                        'Look at the curve in fct_log_values. If the rig is that fast, raise the ',
                        'var fastest_drilling_m_per_h.'
                    )
            when cause = 'trip'
                then 'Send hole depth or ROP. If it drilled, raise the var slowest_trip_m_per_h.'
            else 'Look at the curve in fct_log_values. A later file of the log can correct it.'
        end as advice
    from ranked
    where place = 1
)

{{ drilling_findings() }}
