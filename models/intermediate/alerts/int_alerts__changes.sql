{{ union_of('__alert_changes', ['hour_start', 'changed_at_position']) }}
