with flown as (
    select distinct coalesce(carrier_code, 'Unknown') as carrier_code from {{ ref('fct_flights') }}
),

named as (
    select
        {{ clean_code('carrier_code') }} as carrier_code,
        nullif(trim(carrier_name), '') as carrier_name
    from {{ ref('carriers') }}
    where trim(carrier_code) <> ''
)

select
    coalesce(named.carrier_code, flown.carrier_code) as carrier_code,
    coalesce(named.carrier_name, named.carrier_code, flown.carrier_code) as carrier_name
from named
full outer join flown on named.carrier_code = flown.carrier_code
