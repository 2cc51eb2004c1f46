{{ by_group('load_id', changes_in='int_devices__load_changes') }}

select
    fields.load_id,
    fields.device_type,
    fields.field_name,
    coalesce(fields.value_name, '') as value_name,
    fields.outcome,
    count(*) as value_count,
    count(fields.field_number) as number_count,
    count(case
        when fields.field_position = 1
            and not {{ has_sound_clock('fields.reading_at', 'loads.loaded_at') }} then 1
    end) as misdated_count,
    -- A number that is 'not a number' is a logger's marker, such as -9999.
    count(case
        when fields.outcome = 'bad quality' then 1
        when fields.outcome = 'not a number'
            and (
                lower(fields.field_text) in ('unavailable', 'nan')
                or fields.field_number is not null
            ) then 1
    end) as unavailable_count,
    count(case
        when fields.outcome = 'not a number' and fields.field_number is null
            and {{ has_digit('fields.field_text') }} then 1
    end) as garbled_count,
    max(left(fields.field_text, 200)) as example
from {{ ref('fct_device_fields') }} as fields
inner join {{ ref('stg_devices__loads') }} as loads on fields.load_id = loads.load_id
where {{ in_changed_groups('fields.load_id') }}
group by
    fields.load_id,
    fields.device_type,
    fields.field_name,
    coalesce(fields.value_name, ''),
    fields.outcome
