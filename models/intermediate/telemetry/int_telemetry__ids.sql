-- Numbers are searched for an id's other copies many times faster than the lake's text is.
{{ config(
    materialized='by_group',
    meta={'group': 'load_id', 'changes': 'stg_telemetry__changes'},
) }}

select
    {{ text_hash(device_and_id()) }} as id_hash,
    load_id,
    hour_start,
    changed_at_position
from {{ ref('stg_telemetry__changes') }}
where {{ in_changed_groups() }}
