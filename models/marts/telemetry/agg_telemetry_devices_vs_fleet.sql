with hours_vs_fleet as (
    select * from {{ ref('agg_telemetry_hours_vs_fleet') }}
),

devices as (
    select
        device_id,
        cast(count(*) as bigint) as hours_compared,
        cast(count(case when runs = 'hot' then 1 end) as bigint) as hot_hours,
        cast(count(case when runs = 'cold' then 1 end) as bigint) as cold_hours,
        avg(degrees_above_fleet) as avg_degrees_above_fleet
    from hours_vs_fleet
    group by device_id
)

-- By hours rather than by the mean, which one spike could carry.
select
    device_id,
    hours_compared,
    hot_hours,
    cold_hours,
    avg_degrees_above_fleet,
    case
        when 2 * hot_hours > hours_compared then {{ as_text("'hot'") }}
        when 2 * cold_hours > hours_compared then {{ as_text("'cold'") }}
        else {{ as_text("'normal'") }}
    end as runs
from devices
