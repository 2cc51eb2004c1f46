select distinct
    lower(trim(unit)) as unit,
    lower(trim(quantity)) as quantity,
    factor
from {{ ref('drilling_units') }}
where trim(unit) <> ''
