-- To add findings of your own, write a model with these columns whose name ends in __findings.
with findings as (
    {{ union_of('__findings', ['area', 'kind', 'load_id', 'detail', 'advice'], built_only=true) }}
)

select
    {{ as_text('findings.area') }} as area,
    {{ as_text('findings.kind') }} as kind,
    cast(findings.load_id as bigint) as load_id,
    loads.file_name,
    {{ as_text('findings.detail') }} as detail,
    {{ as_text('findings.advice') }} as advice,
    cast(row_number() over (
        order by findings.area, findings.kind, findings.load_id, findings.detail
    ) as bigint) as finding_number
from findings
left join {{ ref('stg_lake__loads') }} as loads on findings.load_id = loads.load_id
