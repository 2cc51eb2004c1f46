-- A date that only one file covers has its rows as they are. The other dates have merged rows.
with flights as (
    select
        load_id,
        line_number,
        flight_date,
        {{ reported_flags() }},
        {{ reported_columns() | join(', ') }}
    from {{ ref('int_flights__rows') }}
    where
        flight_date not in (
            select shared.flight_date from {{ ref('int_flights__shared_dates') }} as shared
        )

    union all

    select
        load_id,
        line_number,
        flight_date,
        {{ reported_flags() }},
        {{ reported_columns() | join(', ') }}
    from {{ ref('int_flights__merged') }}
),

-- In some years BTS leaves a delay of exactly 0 empty. Another file may have the times.
compared as (
    select
        *,
        case when dep_time % 2400 = crs_dep_time % 2400 then 0 end as dep_zero,
        case
            when cancelled = 1 or diverted = 1 then null
            when arr_time % 2400 = crs_arr_time % 2400 then 0
        end as arr_zero
    from flights
),

filled as (
    select
        load_id,
        line_number,
        flight_date,
        case when has_dep_delay = 1 then coalesce(dep_delay, dep_zero) end as dep_delay,
        case when has_dep_delay_new = 1 then coalesce(dep_delay_new, dep_zero) end as dep_delay_new,
        case when has_arr_delay = 1 then coalesce(arr_delay, arr_zero) end as arr_delay,
        case when has_arr_delay_new = 1 then coalesce(arr_delay_new, arr_zero) end as arr_delay_new,
        case when has_arr_del15 = 1 then coalesce(arr_del15, arr_zero) end as arr_del15,
        {{ reported_flags() }},
        {{ reported_columns(
            but=['dep_delay', 'dep_delay_new', 'arr_delay', 'arr_delay_new', 'arr_del15']
        ) | join(', ') }}
    from compared
),

outcomes as (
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
    from filled
),

reporting as (
    select
        *,
        case when any_cause is null then causes_were_due else 1 end as has_causes
    from outcomes
)

-- On time is less than 15 minutes late. A cancelled or diverted flight is not on time, nor late.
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
