select
    load_id,
    line_number,
    reason,
    raw_text
from {{ live_rows(source('lake', 'rejects')) }}
