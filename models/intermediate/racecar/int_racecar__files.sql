{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

with readings as (
    select
        *,
        lag(reading_time) over (
            partition by outing_id, load_id, case when reading_time is null then 1 else 0 end
            order by line_number
        ) as previous_time
    from {{ ref('int_racecar__judged') }}
    where {{ in_changed_groups() }}
),

-- Loggers often give neighbouring readings one time. A time that comes back is another matter.
times_reused as (
    select
        outing_id,
        load_id
    from readings
    where reading_time is not null
    group by outing_id, load_id, reading_time
    having
        count(case when reading_time = previous_time then 1 end) < count(*) - 1
        and (
            {%- for channel in ['lat', 'lon', 'speed', 'revs', 'oil_temp', 'brake_temp'] %}
                {{ 'or' if not loop.first }} min({{ channel }}) < max({{ channel }})
            {%- endfor %}
        )
),

reuse as (
    select
        outing_id,
        load_id,
        count(*) as times_reused
    from times_reused
    group by outing_id, load_id
),

positions as (
    select
        outing_id,
        load_id,
        count(*) as positions
    from {{ ref('int_racecar__positions') }}
    where {{ in_changed_groups() }}
    group by outing_id, load_id
),

counted as (
    select
        outing_group,
        outing_id,
        load_id,
        sensor,
        count(*) as readings,
        count(dropped_for) as dropped,
        count(case when clock_fault = 'stray' then 1 end) as stray_times,
        count(case when clock_fault = 'future' then 1 end) as future_times
    from readings
    group by outing_group, outing_id, load_id, sensor
)

select
    counted.*,
    case
        when counted.sensor = 'gps'
            then counted.readings - counted.dropped - coalesce(positions.positions, 0)
        else 0
    end as stray_positions,
    coalesce(reuse.times_reused, 0) as times_reused
from counted
left join positions
    on counted.outing_id = positions.outing_id and counted.load_id = positions.load_id
left join reuse on counted.outing_id = reuse.outing_id and counted.load_id = reuse.load_id
