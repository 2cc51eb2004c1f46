with summaries as (
    {{ union_of(
        '__summary', ['area', 'amount', 'unit', 'figure_name', 'figure'], built_only=true
    ) }}
)

select
    {{ as_text('area') }} as area,
    cast(coalesce(amount, 0) as bigint) as amount,
    {{ as_text('unit') }} as unit,
    {{ as_text('figure_name') }} as figure_name,
    {{ as_double('figure') }} as figure
from summaries
