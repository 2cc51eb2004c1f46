-- Release 0.2.0 stored whole lines, with values that no mart has. Those stay private.
with wider_than_their_marts as (
    select read_id from {{ ref('stg_lake__loads') }}
    where area in ({{ sources_that_ignore() }})
    union
    select read_id from {{ source('loaders', 'findings') }}
    where kind = 'new_column'
),

rejects as (
    select
        live_rows.*,
        case
            when live_rows.is_screened is null and wider.read_id is not null then 1 else 0
        end as is_private
    from {{ live_rows(source('lake', 'rejects')) }}
    left join wider_than_their_marts as wider on live_rows.read_id = wider.read_id
)

select
    load_id,
    line_number,
    case
        when is_private = 0 then reason
        -- These two reasons quoted the line.
        when reason like 'the last line is cut short%' then 'the last line is cut short'
        when reason like 'it may be a note%' then 'it may be a note below the table'
        else reason
    end as reason,
    case when is_private = 0 then raw_text else '' end as raw_text
from rejects
