-- An engine or brake reading with no GPS reading at its time goes to the nearest one.
{{ by_group('outing_group', changes_in='stg_racecar__changes') }}

-- Time is cut into slots of one GPS interval, so that the search is a join on equal slots.
with slotted as (
    select
        readings.*,
        receivers.interval_seconds / 2 + 0.000001 as reach_seconds,
        readings.elapsed_seconds / nullif(receivers.interval_seconds + 0.000002, 0) as slot
    from {{ ref('int_racecar__readings') }} as readings
    inner join {{ ref('int_racecar__receivers') }} as receivers
        on readings.outing_id = receivers.outing_id
    where {{ in_changed_groups('readings.outing_group') }} and readings.dropped_for is null
),

sides as (
    select 0 as side
    union all
    select 1 as side
),

unpaired as (
    select
        slotted.*,
        floor(slotted.slot - 0.5) + sides.side as gps_slot
    from slotted
    cross join sides
    where
        slotted.sensor <> 'gps'
        and not exists (
            select 1 from {{ ref('int_racecar__readings') }} as gps
            where
                {{ in_changed_groups('gps.outing_group') }}
                and gps.sensor = 'gps'
                and gps.outing_id = slotted.outing_id
                and gps.reading_time = slotted.reading_time
        )
),

candidates as (
    select
        unpaired.*,
        gps.load_id as gps_load_id,
        gps.line_number as gps_line_number,
        round(abs(unpaired.elapsed_seconds - gps.elapsed_seconds), 6) as apart_seconds,
        row_number() over (
            partition by unpaired.load_id, unpaired.line_number
            order by
                round(abs(unpaired.elapsed_seconds - gps.elapsed_seconds), 6),
                gps.elapsed_seconds, gps.reading_number
        ) as nearest_first
    from unpaired
    inner join slotted as gps
        on unpaired.outing_id = gps.outing_id and unpaired.gps_slot = floor(gps.slot)
    where
        gps.sensor = 'gps'
        and abs(unpaired.elapsed_seconds - gps.elapsed_seconds) <= gps.reach_seconds
        -- Spreading readings over their second must not bring two whole seconds together.
        and floor(abs({{ seconds_between('gps.reading_time', 'unpaired.reading_time') }}))
        <= gps.reach_seconds
),

-- A quicker sensor has several readings near one of the GPS's.
per_gps_reading as (
    select
        *,
        row_number() over (
            partition by gps_load_id, gps_line_number, sensor
            order by apart_seconds, elapsed_seconds, reading_number
        ) as closest_first
    from candidates
    where nearest_first = 1
)

select
    outing_group,
    gps_load_id,
    gps_line_number,
    max(revs) as revs,
    max(oil_temp) as oil_temp,
    max(brake_temp) as brake_temp,
    max(case when sensor = 'engine' then load_id end) as engine_load_id,
    max(case when sensor = 'engine' then line_number end) as engine_line_number,
    max(case when sensor = 'brake' then load_id end) as brake_load_id,
    max(case when sensor = 'brake' then line_number end) as brake_line_number
from per_gps_reading
where closest_first = 1
group by outing_group, gps_load_id, gps_line_number
