{{ with_ranked_objects() }}

select
    object_key,
    object_type,
    wellbore_key,
    well_uid,
    wellbore_uid,
    object_uid,
    object_name,
    field_path,
    field_place,
    field_value,
    unit,
    numeric_value,
    time_value,
    item_number,
    item_uid,
    load_id,
    line_number,
    object_number,
    field_number
from deliveries
where recency = standing_recency
