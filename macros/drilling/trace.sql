{#- Every value of the curve at this time or depth. -#}
{% macro trace_fct_log_values() -%}
    select
        traced_row,
        curves.load_id,
        log_values.data_row as line_number,
        {{ first_counts('curves.load_id desc, log_values.data_row desc') }} as role,
        hash(log_values.log_value, log_values.log_text, curves.unit) as content,
        'a data row, not a line' as note
    from traced
    inner join {{ ref('int_drilling__curves') }} as own using (load_id, curve_number)
    inner join {{ ref('int_drilling__curves') }} as curves using (series_number)
    inner join {{ ref('stg_drilling__log_values') }} as log_values
        on curves.load_id = log_values.load_id and curves.curve_number = log_values.curve_number
            and traced.measured_at is not distinct from log_values.measured_at
            and coalesce(traced.depth_m, traced.index_value) is not distinct from coalesce(
                {{ to_the_micrometre('log_values.index_value * curves.metres_per_index_unit') }},
                log_values.index_value
            )
    where not coalesce(log_values.log_value = curves.inherited_null_number, false)
{%- endmacro %}


{#- Another file's station with this uid or depth, and this file's with both. -#}
{% macro trace_fct_trajectory_stations() -%}
    with stations as (
        select
            traced.traced_row,
            stations.*,
            stations.load_id = traced.load_id as is_same_file,
            stations.station_uid is not distinct from traced.station_uid as is_same_uid,
            coalesce(
                {{ to_the_micrometre('stations.md_m') }} = {{ to_the_micrometre('traced.md_m') }},
                (stations.md, lower(stations.md_unit))
                    is not distinct from (traced.file_md, lower(traced.file_md_unit))
            ) as is_same_depth
        from traced
        inner join {{ ref('stg_drilling__trajectories') }} as trajectories using (trajectory_key)
        inner join {{ ref('stg_drilling__stations') }} as stations
            on trajectories.load_id = stations.load_id
                and trajectories.trajectory_number = stations.trajectory_number
        where stations.md is not null
    )

    select
        traced_row,
        load_id,
        line_number,
        {{ first_counts('is_same_file desc, line_number desc') }} as role,
        hash(md_m, tvd_m, inclination_deg, azimuth_deg, north_m, east_m) as content
    from stations
    where case
        when is_same_file then is_same_uid and is_same_depth
        else is_same_depth or (is_same_uid and station_uid is not null)
    end
{%- endmacro %}


{% macro trace_fct_header_deliveries() -%}
    with headers as (
        select 'well' as object_type, well_uid as object_key, load_id, line_number, record_number
        from {{ ref('stg_drilling__wells') }}
        union all
        select 'wellbore', wellbore_key, load_id, line_number, record_number
        from {{ ref('stg_drilling__wellbores') }}
    )

    select traced_row, headers.load_id, line_number, 'counts' as role
    from traced
    inner join headers using (object_type, object_key)
    qualify delivery_number
        = row_number() over (partition by traced_row order by headers.load_id, record_number)
{%- endmacro %}
