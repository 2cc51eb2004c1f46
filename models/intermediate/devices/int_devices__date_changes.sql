{{ by_group('load_id', changes_in='int_devices__load_changes') }}

select distinct
    load_id,
    cast(reading_at as date) as reading_date,
    {{ start_of_hour('reading_at') }} as hour_start,
    changed_at_position
from {{ rows_ever_loaded(source('devices', 'fields')) }}
where reading_at is not null and field_position = 1 and {{ in_changed_groups() }}
