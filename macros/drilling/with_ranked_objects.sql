{#- `objects`: every delivery of each object, with the latest at recency 1. `deliveries`: their
    fields, which count at their standing_recency. fct_drilling_fields and the traces read this. -#}
{% macro with_ranked_objects() -%}
    with objects as (
        select
            *,
            row_number() over (
                partition by object_key order by load_id desc, object_number desc
            ) as recency
        from {{ ref('stg_drilling__objects') }}
    ),

    -- A later delivery replaces an object whole. A mud log grows, so its intervals go by their uids.
    deliveries as (
        select
            objects.object_key,
            objects.object_type,
            objects.wellbore_key,
            objects.well_uid,
            objects.wellbore_uid,
            objects.object_uid,
            objects.object_name,
            objects.recency,
            fields.*,
            min(objects.recency) over (
                partition by
                    objects.object_key,
                    case when objects.object_type = 'mudLog' then fields.item_uid end
            ) as standing_recency
        from {{ ref('stg_drilling__fields') }} as fields
        inner join objects
            on fields.load_id = objects.load_id and fields.object_number = objects.object_number
    )
{%- endmacro %}
