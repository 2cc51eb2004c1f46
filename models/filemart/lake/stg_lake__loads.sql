select
    load_id,
    read_id,
    area,
    folder,
    file_name,
    file_key,
    original_path,
    status,
    reason,
    rows_read,
    rows_loaded,
    rows_rejected,
    rows_skipped,
    rows_stored,
    rows_erased,
    loaded_at,
    recorded_at,
    changed_at_position
from {{ ref('stg_lake__entries') }}
where ledger_position = changed_at_position and load_id > 0
