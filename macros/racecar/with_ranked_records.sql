{#- `copies`: each file's copy of a sensor's reading, with the one that counts at newest_first 1.
    int_racecar__readings and the trace of fct_lap_readings both read this. `wanted` is a filter
    that keeps all of an outing's readings, or all of those at a time. -#}
{% macro with_ranked_records(wanted) -%}
    with changed as (
        select
            readings.*,
            slots.current_group,
            clocks.usual_time,
            case
                when abs({{ seconds_between('clocks.usual_time', 'readings.nearest_time') }}) > 604800
                    then 'stray'
                when not {{ is_possible_time('readings.reading_time', 'readings.loaded_at') }}
                    then 'future'
            end as clock_fault
        from {{ ref('stg_racecar__readings') }} as readings
        inner join {{ ref('stg_racecar__changes') }} as slots
            on readings.outing_slot = slots.outing_group
        left join {{ ref('int_racecar__clocks') }} as clocks on readings.load_id = clocks.load_id
        where {{ wanted }}
    ),

    -- A time that is a week from the rest of its file, as a GPS gives before its first fix, is none.
    timed as (
        select
            current_group,
            load_id,
            line_number,
            sensor,
            case when clock_fault = 'stray' then null else reading_time end as reading_time,
            case when clock_fault = 'stray' then usual_time else nearest_time end as nearest_time,
            case when reading_time is not null then clock_fault end as clock_fault,
            lat,
            lon,
            speed,
            revs,
            oil_temp,
            brake_temp
        from changed
    ),

    -- Before any reading is dropped, or the rest of its second would pair with the wrong ones.
    numbered as (
        select
            timed.*,
            coalesce(starts.readings_before, 0) + row_number() over (
                partition by timed.load_id, timed.nearest_time, timed.reading_time
                order by timed.line_number
            ) as reading_number
        from timed
        left join {{ ref('int_racecar__first_seconds') }} as starts
            on timed.load_id = starts.load_id and timed.reading_time = starts.first_time
    ),

    copies as (
        select
            *,
            row_number() over (
                partition by current_group, sensor, nearest_time, reading_time, reading_number
                order by load_id desc
            ) as newest_first,
            max(reading_number) over (
                partition by current_group, sensor, nearest_time, reading_time
            ) as readings_at_time
        from numbered
    )
{%- endmacro %}
