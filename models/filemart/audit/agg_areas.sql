with summaries as (
    select
        'loads' as area,
        count(*) as amount,
        'files' as unit,
        'Quarantined' as figure_name,
        count(case when status = 'quarantined' then 1 end) as figure
    from {{ ref('fct_file_loads') }}
    {{ union_of(
        '__summary', ['area', 'amount', 'unit', 'figure_name', 'figure'],
        built_only=true, follows=true
    ) }}
)

select
    {{ as_text('area') }} as area,
    cast(coalesce(amount, 0) as bigint) as amount,
    {{ as_text('unit') }} as unit,
    {{ as_text('figure_name') }} as figure_name,
    {{ as_double('figure') }} as figure
from summaries
