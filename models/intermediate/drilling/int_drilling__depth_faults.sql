with hole_days as (
    select distinct
        wellbore_key,
        cast(first_at as date) as drilling_date
    from {{ ref('int_drilling__depth_spans') }}
    where meaning = 'hole_depth'
),

days as (
    select * from {{ ref('agg_wellbore_days') }}
)

-- A bit above the rig floor, and a rate of zero, are no faults.
select
    load_id,
    wellbore_key,
    mnemonic,
    measured_at,
    case when is_too_large = 0 then 'zero' when meaning = 'rop' then 'rate' else 'spike' end
        as fault
from {{ ref('int_drilling__readings') }}
where is_too_large = 1 or (is_blank = 1 and meaning = 'hole_depth')
union all
-- Drillers reset the bit's depth as they trip, which matters only where it would add to the hole.
select
    spans.load_id,
    spans.wellbore_key,
    spans.mnemonic,
    spans.first_at as measured_at,
    spans.fault
from {{ ref('int_drilling__judged_spans') }} as spans
inner join days
    on spans.wellbore_key = days.wellbore_key and cast(spans.first_at as date) = days.drilling_date
left join hole_days
    on days.wellbore_key = hole_days.wellbore_key and days.drilling_date = hole_days.drilling_date
where spans.fault in ('spike', 'dip')
    and (
        spans.meaning = 'hole_depth'
        or (hole_days.drilling_date is null and spans.deepest_m > coalesce(days.depth_reached_m, 0))
    )
union all
select
    load_id,
    wellbore_key,
    mnemonic,
    first_at as measured_at,
    fault
from {{ ref('int_drilling__progress') }}
where metres_made is not null and fault is not null
union all
select
    load_id,
    wellbore_key,
    'The reported depth' as mnemonic,
    measured_at,
    'spike' as fault
from {{ ref('int_drilling__reported_depths') }}
where is_spike = 1
union all
-- Only a wellbore's first reading is named, since one known depth there mends all its files.
select
    min(load_id) as load_id,
    wellbore_key,
    min(mnemonic) as mnemonic,
    min(first_at) as measured_at,
    'no_bottom' as fault
from {{ ref('int_drilling__progress') }}
where metres_made is null and meaning = 'bit_depth'
group by wellbore_key
having count(fault) > 0
