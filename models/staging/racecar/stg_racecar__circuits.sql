with typed as (
    select
        nullif(trim(circuit_name), '') as circuit_name,
        {{ try_double("replace(start_lat, ',', '.')") }} as start_lat,
        {{ try_double("replace(start_lon, ',', '.')") }} as start_lon,
        {{ try_double("coalesce(nullif(trim(replace(line_width_m, ',', '.')), ''), '50')") }}
            as line_width_m
    from {{ ref('circuits') }}
    where trim(coalesce(circuit_name, start_lat, start_lon)) <> ''
)

select
    circuit_name,
    start_lat,
    start_lon,
    line_width_m,
    case
        when circuit_name is null then 'it needs a circuit_name.'
        when coalesce(abs(start_lat), 999) > 90
            then 'start_lat must be in decimal degrees, from -90 to 90.'
        when coalesce(abs(start_lon), 999) > 180
            then 'start_lon must be in decimal degrees, from -180 to 180.'
        when coalesce(line_width_m, 0) not between 1 and 1000
            then 'line_width_m must be empty, or from 1 to 1000.'
    end as fault
from typed
