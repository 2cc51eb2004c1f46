{#- The GPS's record, the engine's and the brake's that joined it, and each file's copy of them. -#}
{% macro trace_fct_lap_readings() -%}
    with kept as (
        select * from {{ ref('int_racecar__readings') }}
        where {{ in_changed_groups() }} and dropped_for is null
    ),

    at_the_time as (
        select traced.traced_row, kept.*
        from traced
        inner join kept
            on traced.outing_group = kept.outing_group and traced.lap_time = kept.reading_time
                and traced.reading_number = kept.reading_number
    ),

    joined as (
        select * from at_the_time
        union all
        select gps.traced_row, kept.*
        from at_the_time as gps
        inner join {{ ref('int_racecar__near_readings') }} as near
            on gps.load_id = near.gps_load_id and gps.line_number = near.gps_line_number
        inner join kept
            on (kept.load_id, kept.line_number) in (
                (near.engine_load_id, near.engine_line_number),
                (near.brake_load_id, near.brake_line_number)
            )
        anti join at_the_time on gps.traced_row = at_the_time.traced_row
            and kept.sensor = at_the_time.sensor
    ),

    -- Not by `joined` alone: a withdrawn file may have started the outing's group an hour earlier.
    wanted as (
        select traced_row, outing_group, sensor, reading_time, reading_number from joined
        union
        select traced_row, outing_group, sensor, lap_time, reading_number
        from traced, (values ('gps'), ('engine'), ('brake')) as sensors (sensor)
    ),

    -- Numbered as in int_racecar__records, which keeps only the copy that counts.
    copies as (
        select
            records.*,
            files.outing_group as current_group,
            if(reading_time = files.first_time, files.readings_before, 0)
                + row_number() over (partition by load_id, reading_time order by line_number)
                as reading_number
        from {{ ref('stg_racecar__readings') }} as records
        inner join {{ ref('int_racecar__files') }} as files using (load_id)
        where reading_time in (select reading_time from wanted)
            and reading_time between files.first_time and files.last_time
    )

    select
        {{ line_of('copies', counts='joined.load_id is not null') }},
        hash(sensor, lat, lon, speed, revs, oil_temp, brake_temp) as content,
        sensor as note
    from wanted
    inner join copies using (sensor, reading_time, reading_number)
    left join (select traced_row, load_id, line_number from joined) as joined
        using (traced_row, load_id, line_number)
    where copies.current_group = wanted.outing_group
        or (copies.current_group like '/%' and wanted.outing_group like '/%')
{%- endmacro %}


{#- A mark is interpolated between the fixes on either side. One that timing skips has no distance. -#}
{% macro trace_fct_lap_distances_to_fct_lap_readings() -%}
    with fixes as (
        select * from {{ published('fct_lap_readings') }}
        where outing_id in (select outing_id from traced)
            and (lap_number is null or lap_distance_m is not null)
    ),

    marks as (
        select
            traced.traced_row,
            outing_id,
            min(fixes.elapsed_seconds - fixes.lap_elapsed_seconds + traced.lap_elapsed_seconds)
                as at_seconds
        from traced
        inner join fixes using (outing_id, lap_number)
        group by all
    )

    {% for side in ['>', '<='] %}
        select marks.traced_row, fixes.*
        from marks
        asof join fixes
            on marks.outing_id = fixes.outing_id and marks.at_seconds {{ side }} fixes.elapsed_seconds
        {{ 'union all' if not loop.last }}
    {% endfor %}
{%- endmacro %}
