-- An id's other copies are found many times faster by this hash than by the lake's text.
{{ by_group('load_id', changes_in='stg_telemetry__changes') }}

select
    {{ text_hash(device_and_id()) }} as id_hash,
    load_id,
    hour_start,
    changed_at_position
from {{ ref('stg_telemetry__changes') }}
where {{ in_changed_groups() }}
