{% set areas = area_tables() | map(attribute='source_name') | unique | join("', '") %}

with retirements as (
    select
        area,
        max(ledger_position) as retired_at_position
    from {{ ref('stg_lake__entries') }}
    where status = 'retired'
    group by area
),

former_sources as (
    select
        loads.area,
        count(*) as files
    from {{ ref('stg_lake__loads') }} as loads
    left join retirements on loads.area = retirements.area
    where
        loads.status = 'loaded'
        and loads.area not in ('{{ areas }}')
        and loads.changed_at_position > coalesce(retirements.retired_at_position, 0)
    group by loads.area
)

select
    area,
    {{ as_text("'no_source'") }} as kind,
    cast(null as bigint) as load_id,
    concat(
        'The project has no source ', area, ', so no mart has the rows of its ', files,
        case when files = 1 then ' loaded file.' else ' loaded files.' end
    ) as detail,
    concat(
        'If you renamed it, run `filemart rename ', area, ' NEW_NAME`. ',
        'If you removed it, run `filemart retire ', area, '`.'
    ) as advice
from former_sources
