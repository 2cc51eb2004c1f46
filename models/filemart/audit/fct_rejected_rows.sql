with loads as (
    select * from {{ ref('stg_lake__loads') }}
    where status = 'loaded'
),

-- Release 0.2.0 stored whole lines, with values that no mart has. Those stay private.
wider_than_their_marts as (
    select read_id from loads
    where area in ({{ sources_that_ignore() }})
    union
    select read_id from {{ source('loaders', 'findings') }}
    where kind = 'new_column'
),

rejects as (
    select
        rejects.read_id,
        rejects.line_number,
        case
            when rejects.is_screened is not null or wider.read_id is null then rejects.reason
            -- These two reasons quoted the line.
            when rejects.reason like 'the last line is cut short%' then 'the last line is cut short'
            when rejects.reason like 'it may be a note%' then 'it may be a note below the table'
            else rejects.reason
        end as reason,
        case
            when rejects.is_screened is not null or wider.read_id is null then rejects.raw_text
            else ''
        end as raw_text
    from {{ source('lake', 'rejects') }} as rejects
    left join wider_than_their_marts as wider on rejects.read_id = wider.read_id
)

select
    loads.load_id,
    -- A line of XML can hold several records, so a line number alone is no key.
    cast(row_number() over (
        partition by loads.load_id order by rejects.line_number, rejects.reason, rejects.raw_text
    ) as bigint) as reject_number,
    loads.area,
    loads.folder,
    loads.file_name,
    rejects.line_number,
    rejects.reason,
    rejects.raw_text
from rejects
inner join loads on rejects.read_id = loads.read_id
