-- On time is less than 15 minutes late. A cancelled or diverted flight is not on time, nor late.
with flights as (
    select
        *,
        case when cancelled = 1 or diverted = 1 then 1 else 0 end as never_arrived,
        coalesce(carrier_delay, weather_delay, nas_delay, security_delay, late_aircraft_delay)
            as any_cause,
        case
            when 1 in (has_carrier_delay, has_weather_delay, has_nas_delay) then 1
            when 1 in (has_security_delay, has_late_aircraft_delay) then 1
        end as has_cause_column,
        -- Older files have the five columns, but carriers did not fill them yet.
        case when flight_date >= cast('2003-06-01' as date) then 1 else 0 end as causes_were_due
    from {{ ref('int_flights__timed') }}
),

reporting as (
    select
        *,
        case when any_cause is null then causes_were_due else 1 end as has_causes
    from flights
)

select
    *,
    case
        when has_arr_del15 = 0 then null
        when never_arrived = 1 then 0
        when arr_del15 is not null then 1 - arr_del15
        -- A flight with no arrival was cancelled or diverted, unless the file says otherwise.
        when cancelled is null or diverted is null then 0
    end as is_on_time,
    case
        when has_arr_del15 = 1 and never_arrived = 1 then 0
        when has_arr_del15 = 1 then coalesce(arr_del15, 0)
        -- Carriers give causes for late flights and for no others.
        when any_cause is not null then 1 - never_arrived
        when causes_were_due = 1 and has_cause_column = 1 then 0
    end as is_late
from reporting
