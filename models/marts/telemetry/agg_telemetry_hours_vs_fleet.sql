-- The fleet's temperature is the median of the other devices. Against a mean, one broken sensor
-- would make all the rest look cold.
{{ by_group('hour_start', changes_in='int_telemetry__alert_changes') }}

with ranked as (
    select
        device_id,
        hour_start,
        avg_temperature,
        row_number() over (partition by hour_start order by avg_temperature, device_id) as place,
        count(*) over (partition by hour_start) - 1 as other_devices
    from {{ ref('agg_telemetry_hours') }}
    where avg_temperature is not null and {{ in_changed_groups() }}
),

-- The two middle places among the others, which are one place when their number is odd.
middles as (
    select
        *,
        cast(floor((other_devices + 1) / 2.0) as bigint) as low_place,
        cast(floor((other_devices + 2) / 2.0) as bigint) as high_place
    from ranked
    where other_devices > 0
),

-- Those places among all the devices, skipping the device's own. The median of just two others is
-- their mean, which one broken sensor would move, so three devices all take the middle one.
neighbours as (
    select
        *,
        case
            when other_devices = 2 then 2
            when low_place < place then low_place
            else low_place + 1
        end as low_neighbour,
        case
            when other_devices = 2 then 2
            when high_place < place then high_place
            else high_place + 1
        end as high_neighbour
    from middles
),

fleets as (
    select
        own.device_id,
        own.hour_start,
        own.avg_temperature,
        own.other_devices,
        (lows.avg_temperature + highs.avg_temperature) / 2 as fleet_temperature
    from neighbours as own
    inner join ranked as lows
        on own.hour_start = lows.hour_start and own.low_neighbour = lows.place
    inner join ranked as highs
        on own.hour_start = highs.hour_start and own.high_neighbour = highs.place
),

-- Rounded, so that the order in which a mean was summed cannot tip the verdict.
compared as (
    select
        *,
        round(avg_temperature - fleet_temperature, 6) as degrees_above_fleet
    from fleets
)

select
    device_id,
    hour_start,
    avg_temperature,
    cast(other_devices as integer) as other_devices,
    fleet_temperature,
    degrees_above_fleet,
    case
        when degrees_above_fleet >= 2 then {{ as_text("'hot'") }}
        when degrees_above_fleet <= -2 then {{ as_text("'cold'") }}
        else {{ as_text("'normal'") }}
    end as runs
from compared
