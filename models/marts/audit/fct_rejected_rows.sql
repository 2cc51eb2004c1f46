with rejects as (
    select * from {{ ref('stg_lake__rejects') }}
),

loads as (
    select * from {{ ref('stg_lake__loads') }}
)

select
    rejects.load_id,
    -- A line of XML can hold several records, so a line number alone is no key.
    cast(row_number() over (
        partition by rejects.load_id order by rejects.line_number, rejects.reason, rejects.raw_text
    ) as bigint) as reject_number,
    loads.area,
    loads.folder,
    loads.file_name,
    rejects.line_number,
    rejects.reason,
    rejects.raw_text
from rejects
inner join loads on rejects.load_id = loads.load_id
