{{ config(
    description="The lake does not hold what its ledger says. Run `filemart verify --repair`."
) }}

-- The lake may also hold areas that this project no longer has.
with loads as (
    select * from {{ ref('stg_lake__loads') }}
    where
        status = 'loaded' and area in ({{ source_names() }})
        and changed_at_position > {{ var('filemart_counted_up_to', 0) }}
),

counted as (
    select
        read_id,
        0 as rows_stored,
        count(*) as rows_rejected
    from {{ source('lake', 'rejects') }}
    group by read_id
    {% for area_table in area_tables() %}
        union all
        select
            read_id,
            count(*) as rows_stored,
            0 as rows_rejected
        from {{ area_table.relation_name }}
        where read_id in (select loads.read_id from loads)
        group by read_id
    {% endfor %}
)

select
    loads.load_id,
    loads.file_name
from loads
left join counted on loads.read_id = counted.read_id
group by loads.load_id, loads.file_name, loads.rows_stored, loads.rows_rejected
having
    coalesce(sum(counted.rows_stored), 0) <> loads.rows_stored
    or coalesce(sum(counted.rows_rejected), 0) <> loads.rows_rejected
