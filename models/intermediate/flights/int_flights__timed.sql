-- Clocks are local and carry no day, so each time is worked out in minutes since the flight
-- date's midnight. A delay floored at 0 may pick the day, but never gives the time itself.
with clocks as (
    select
        *,
        {{ clock_minutes('crs_dep_time') }} as scheduled_departure,
        {{ clock_minutes('dep_time') }} as departure_clock,
        {{ clock_minutes('crs_arr_time') }} as scheduled_arrival_clock,
        {{ clock_minutes('arr_time') }} as arrival_clock,
        {{ clock_minutes('wheels_off') }} as take_off_clock,
        {{ clock_minutes('wheels_on') }} as landing_clock,
        -- These only pick a clock's day. The nearest to 540 minutes allows for -3 to 21 hours.
        coalesce(dep_delay_new, 540) as likely_delay,
        coalesce(crs_elapsed_time, actual_elapsed_time, air_time, 540) as scheduled_duration,
        coalesce(actual_elapsed_time, crs_elapsed_time, air_time, 540) as actual_duration
    from {{ ref('int_flights__judged') }}
),

departed as (
    select
        *,
        coalesce(
            -- Some carriers reported an early departure as a delay of 0.
            scheduled_departure + nullif(dep_delay, 0),
            {{ on_nearest_day('departure_clock', 'scheduled_departure + likely_delay') }},
            scheduled_departure + dep_delay
        ) as actual_departure,
        {{ on_nearest_day(
            'scheduled_arrival_clock',
            'coalesce(scheduled_departure, departure_clock) + scheduled_duration'
        ) }} as scheduled_arrival
    from clocks
),

arrived as (
    select
        *,
        coalesce(
            scheduled_arrival + arr_delay,
            {{ on_nearest_day('arrival_clock', 'coalesce(
                actual_departure + actual_duration,
                scheduled_arrival + coalesce(arr_delay_new, likely_delay),
                scheduled_departure + scheduled_duration + coalesce(arr_delay_new, dep_delay_new, 0)
            )') }}
        ) as actual_arrival
    from departed
),

-- A runway time is the reported clock's, else the gate's time and the taxi's minutes.
taken_off as (
    select
        *,
        coalesce(
            {{ on_nearest_day('take_off_clock', 'coalesce(
                actual_departure, scheduled_departure + likely_delay
            ) + coalesce(taxi_out, 0)') }},
            actual_departure + taxi_out
        ) as take_off
    from arrived
),

landed as (
    select
        *,
        coalesce(
            {{ on_nearest_day('landing_clock', 'coalesce(
                actual_arrival - coalesce(taxi_in, 0),
                coalesce(take_off, actual_departure, scheduled_departure) + actual_duration
            )') }},
            actual_arrival - taxi_in
        ) as landing
    from taken_off
)

select
    *,
    {{ local_time('scheduled_departure') }} as scheduled_departure_at,
    {{ local_time('actual_departure') }} as actual_departure_at,
    {{ local_time('scheduled_arrival') }} as scheduled_arrival_at,
    {{ local_time('actual_arrival') }} as actual_arrival_at,
    {{ local_time('take_off') }} as wheels_off_at,
    {{ local_time('landing') }} as wheels_on_at
from landed
