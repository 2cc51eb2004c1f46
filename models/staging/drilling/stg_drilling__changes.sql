select distinct
    {{ log_key() }} as log_key,
    {{ changed_with_alias() }} as changed_at_position
from {{ with_aliases(rows_ever_loaded(source('drilling', 'log_curves'))) }}
