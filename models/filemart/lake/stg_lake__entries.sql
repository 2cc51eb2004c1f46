-- A table, so that every model of a build, even a partial one, sees the ledger at one position.
{{ config(materialized='table') }}

select
    ledger_position,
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
    column_names,
    declared_columns,
    loaded_at,
    recorded_at,
    series_id,
    max(ledger_position) over (partition by load_id) as changed_at_position
from {{ source('lake', 'ledger') }}
