with numbered as (
    select
        *,
        row_number() over (
            partition by rule_id
            order by metric, device_type, operator, threshold, hold_minutes, max_gap_minutes
        ) as condition_number
    from {{ ref('stg_alerts__rules') }}
)

select
    {{ as_text("concat(rule_id, '|', condition_number)") }} as condition_id,
    {{ as_text('rule_id') }} as rule_id,
    {{ as_text("nullif(device_type, '')") }} as device_type,
    {{ as_text('metric') }} as metric,
    {{ as_text('operator') }} as operator,
    threshold,
    cast(round(hold_minutes * 60, 0) as integer) as hold_seconds,
    cast(round(max_gap_minutes * 60, 0) as integer) as max_gap_seconds,
    {{ as_text('max(severity) over (partition by rule_id)') }} as severity
from numbered
