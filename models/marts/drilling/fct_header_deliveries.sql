-- This reads the lake, since snapshots miss a change between two builds, and Spark has none.
{{ with_numbered_headers() }}

select
    object_type,
    object_key,
    cast(delivery_number as integer) as delivery_number,
    object_name,
    object_status,
    purpose,
    operator_name,
    md_m,
    planned_md_m,
    load_id,
    loaded_at
from numbered
