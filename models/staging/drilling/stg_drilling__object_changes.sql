select distinct
    {{ object_key() }} as object_key,
    {{ changed_with_alias() }} as changed_at_position
from {{ with_aliases(rows_ever_loaded(source('drilling', 'objects'))) }}
