{#- Every value of the curve at this time or depth. -#}
{% macro trace_fct_log_values() -%}
    {{ with_ranked_log_values() }}

    select
        {{ line_of('ranked', counts='recency = 1', line='data_row') }},
        hash(ranked.log_value, ranked.log_text, curves.unit) as content,
        'a data row, not a line' as note
    from traced
    inner join curves as own using (load_id, curve_number)
    inner join ranked on own.series_number = ranked.series_number
        and (traced.measured_at, coalesce(traced.depth_m, traced.index_value))
            is not distinct from (ranked.measured_at, coalesce(ranked.depth_m, ranked.index_value))
    inner join curves on ranked.load_id = curves.load_id and ranked.curve_number = curves.curve_number
{%- endmacro %}


{#- Another file's station with this uid or depth, and this file's with both. -#}
{% macro trace_fct_trajectory_stations() -%}
    {{ with_ranked_stations() }}

    select
        {{ line_of('ranked', counts='ranked.is_current = 1') }},
        hash(ranked.md_m, ranked.tvd_m, ranked.inclination_deg, ranked.azimuth_deg, ranked.north_m, ranked.east_m)
            as content
    from traced
    inner join ranked as own on (own.trajectory_key, own.load_id, own.station_uid, own.md, own.md_unit)
        is not distinct from (traced.trajectory_key, traced.load_id, traced.station_uid, traced.file_md, traced.file_md_unit)
    inner join ranked on own.trajectory_key = ranked.trajectory_key
    where case
        when (own.unknown_unit, own.depth) = (ranked.unknown_unit, ranked.depth)
            then own.load_id <> ranked.load_id or own.station_uid is not distinct from ranked.station_uid
        else own.load_id <> ranked.load_id and own.station_uid = ranked.station_uid
    end
{%- endmacro %}


{% macro trace_fct_header_deliveries() -%}
    {{ with_numbered_headers() }}

    select {{ line_of('numbered') }}
    from traced
    inner join numbered using (object_type, object_key, load_id, delivery_number)
{%- endmacro %}
