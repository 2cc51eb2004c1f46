{{ union_of('__alert_readings', [
    'device_type', 'device_id', 'metric', 'reading_at', 'hour_start', 'reading_value', 'load_id',
    'unit',
]) }}
