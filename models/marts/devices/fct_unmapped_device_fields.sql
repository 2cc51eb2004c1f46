with with_file as (
    select
        *,
        sum(case when outcome = 'reading' then value_count else 0 end)
            over (partition by load_id) as file_readings,
        max(case when outcome in ({{ describing_outcomes() }}) then 0 else 1 end)
            over (partition by load_id) as file_has_values
    from {{ ref('int_devices__file_fields') }}
)

select
    with_file.load_id,
    with_file.field_name,
    with_file.value_name,
    with_file.outcome as reason,
    with_file.device_type,
    loads.folder,
    loads.file_name,
    cast(with_file.value_count as bigint) as value_count,
    cast(with_file.number_count as bigint) as number_count,
    with_file.example,
    cast(with_file.file_readings as bigint) as file_readings
from with_file
inner join {{ ref('stg_devices__loads') }} as loads on with_file.load_id = loads.load_id
-- A file of nothing but identifiers would otherwise not show at all.
where
    with_file.outcome not in ('reading', {{ describing_outcomes() }})
    or with_file.file_has_values = 0
