select
    load_id,
    line_number as data_row,
    curve_number,
    index_value,
    measured_at,
    log_value,
    log_text
from {{ live_rows(source('drilling', 'log_values')) }}
