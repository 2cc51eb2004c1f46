-- This reads the fields, because a later file may have replaced all of a file's readings.
{{ by_group('load_id', changes_in='int_devices__load_changes') }}

select
    fields.device_type,
    fields.device_id,
    loads.load_id,
    loads.loaded_at,
    max(case
        when {{ has_sound_clock('fields.reading_at', 'loads.loaded_at') }} then fields.reading_at
    end) as newest_reading_at
from {{ ref('fct_device_fields') }} as fields
inner join {{ ref('stg_devices__loads') }} as loads on fields.load_id = loads.load_id
where fields.device_id is not null and {{ in_changed_groups('fields.load_id') }}
group by fields.device_type, fields.device_id, loads.load_id, loads.loaded_at
