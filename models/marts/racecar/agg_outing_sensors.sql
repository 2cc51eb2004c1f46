with counted as (
    select
        outing_id,
        sensor,
        count(*) as readings,
        count(dropped_for) as readings_dropped,
        count(case when dropped_for = 'no time' then 1 end) as dropped_for_no_time,
        count(case when dropped_for = 'no position' then 1 end) as dropped_for_no_position,
        count(case when dropped_for = 'no value' then 1 end) as dropped_for_no_value
    from {{ ref('int_racecar__readings') }}
    group by outing_id, sensor
),

joined as (
    select
        outing_id,
        count(*) as gps,
        count(coalesce(revs, oil_temp)) as engine,
        count(brake_temp) as brake
    from {{ ref('fct_lap_readings') }}
    group by outing_id
)

select
    counted.outing_id,
    counted.sensor,
    cast(counted.readings as bigint) as readings,
    cast(counted.readings_dropped as bigint) as readings_dropped,
    cast(counted.dropped_for_no_time as bigint) as dropped_for_no_time,
    cast(counted.dropped_for_no_position as bigint) as dropped_for_no_position,
    cast(counted.dropped_for_no_value as bigint) as dropped_for_no_value,
    cast(counted.readings - counted.readings_dropped as bigint) as readings_kept,
    cast(coalesce(case counted.sensor
        when 'gps' then joined.gps
        when 'engine' then joined.engine
        else joined.brake
    end, 0) as bigint) as readings_joined
from counted
left join joined on counted.outing_id = joined.outing_id
