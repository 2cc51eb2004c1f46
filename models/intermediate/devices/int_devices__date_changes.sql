{{ config(materialized='table') }}

select
    cast(reading_at as date) as reading_date,
    {{ start_of_hour('reading_at') }} as hour_start,
    max(changed_at_position) as changed_at_position
from {{ rows_ever_loaded(source('devices', 'fields')) }}
where reading_at is not null and field_position = 1
group by cast(reading_at as date), {{ start_of_hour('reading_at') }}
