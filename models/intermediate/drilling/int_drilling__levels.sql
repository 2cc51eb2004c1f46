{%- set curve = 'partition by log_key, series_in_log' %}

with spans as (
    select
        spans.*,
        case when spikes.stretch_number is null then 0 else 1 end as is_spike
    from {{ ref('int_drilling__depth_spans') }} as spans
    left join {{ ref('int_drilling__spikes') }} as spikes
        on spans.log_key = spikes.log_key
            and spans.series_in_log = spikes.series_in_log
            and spans.stretch_number = spikes.stretch_number
),

steps as (
    select
        *,
        lag(deepest_m) over ({{ curve }}, is_spike order by first_at) as previous_m,
        lag(last_at) over ({{ curve }}, is_spike order by first_at) as previous_at
    from spans
),

rates as (
    select
        *,
        case
            when deepest_m > previous_m and deepest_m - previous_m
                <= {{ drillable_m(seconds_between('previous_at', 'last_at')) }}
                then (deepest_m - previous_m) / {{ seconds_between('previous_at', 'last_at') }}
            else 0
        end as m_per_second
    from steps
),

-- A curve's pace is the fastest that it has kept up for three spans.
sustained as (
    select
        *,
        (1 - is_spike) * min(m_per_second) over (
            {{ curve }}, is_spike order by first_at rows 2 preceding
        ) as sustained_m_per_second
    from rates
),

-- Readings that are far apart show too little of that, and may deepen as fast as a rig can.
paced as (
    select
        *,
        case
            when sum(readings) over ({{ curve }}) > 4 * count(*) over ({{ curve }})
                then max(sustained_m_per_second) over ({{ curve }})
            else {{ as_double(fastest_m_per_h()) }} / 3600
        end as pace
    from sustained
)

-- A level ends where the curve falls, or deepens faster than that.
select
    *,
    sum(case
        when first_m >= previous_m - {{ joint_m() }}
            and first_m <= previous_m + {{ at_pace_m('pace', 'previous_at', 'first_at') }}
            then 0
        else 1
    end) over ({{ curve }}, is_spike order by first_at rows unbounded preceding) as level_number
from paced
