select distinct
    {{ uid_path('well_uid', 'wellbore_uid', 'log_type', 'log_uid') }} as log_key,
    {{ changed_with_alias() }} as changed_at_position
from {{ with_aliases(rows_ever_loaded(source('drilling', 'log_curves'))) }}
