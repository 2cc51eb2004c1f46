{#- The field in each delivery of its object. Within an item that has a uid, it goes by that. -#}
{% macro trace_fct_drilling_fields() -%}
    {%- set place = "case when {0}.item_uid is null then {0}.field_place
        else regexp_replace({0}.field_place, '^[^/]*', '') end" -%}
    {{ with_ranked_objects() }}

    select
        {{ line_of('fields', counts='recency = standing_recency') }},
        hash(fields.field_value, fields.unit) as content
    from traced
    inner join deliveries as fields using (object_key, field_path)
    where traced.item_uid is not distinct from fields.item_uid
        and {{ place.format('traced') }} = {{ place.format('fields') }}
        and ((fields.load_id, fields.object_number) <> (traced.load_id, traced.object_number)
            or fields.field_number = traced.field_number)
{%- endmacro %}


{% macro trace_fct_drilling_messages() -%}
    {{ deliveries_of('message_key') }}
{%- endmacro %}


{% macro trace_fct_bha_runs() -%}
    {{ deliveries_of('run_key') }}
{%- endmacro %}


{#- The activity in each delivery of its report, and in other reports of the same start and end. -#}
{% macro trace_fct_drilling_activities() -%}
    {{ with_ranked_objects() }},

    activities as (
        select
            object_key,
            wellbore_key,
            load_id,
            recency,
            item_uid,
            min(line_number) as line_number,
            row_number() over (partition by load_id, object_number order by item_number) as place,
            {{ field('activity/dTimStart', 'time_value') }} as started_at,
            {{ field('activity/dTimEnd', 'time_value') }} as ended_at,
            bit_xor(hash(field_path, field_value, unit)) as content
        from deliveries
        where lower(field_path) like 'activity/%'
        group by object_key, wellbore_key, load_id, object_number, recency, item_number, item_uid
    ),

    compared as (
        select
            traced.traced_row,
            activities.*,
            object_key = report_key as is_same_report,
            is_same_report and activities.load_id = traced.load_id as is_same_file,
            place = activity_number as is_same_place,
            item_uid = activity_uid as is_same_uid,
            activities.started_at = traced.started_at
                and activities.ended_at is not distinct from traced.ended_at as is_same_time
        from traced
        inner join activities on traced.wellbore_key is not distinct from activities.wellbore_key
    )

    select
        {{ line_of('compared', counts='is_same_file and recency = 1') }},
        content
    from compared
    where case
        when is_same_file then is_same_place
        else is_same_time or (is_same_report and coalesce(is_same_uid, is_same_time, is_same_place))
    end
{%- endmacro %}


{#- Where each delivery of an object starts. -#}
{% macro deliveries_of(key) -%}
    {{ with_ranked_objects() }}

    select
        {{ line_of('objects', counts='objects.recency = 1') }},
        bit_xor(hash(fields.field_place, fields.field_value, fields.unit)) as content
    from traced
    inner join objects on traced.{{ key }} = objects.object_key
    left join {{ ref('stg_drilling__fields') }} as fields
        on objects.load_id = fields.load_id and objects.object_number = fields.object_number
    group by traced_row, objects.load_id, objects.line_number, objects.recency
{%- endmacro %}
