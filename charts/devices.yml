title: Devices
extends: ./_trace.yml

variables:
  device_type: {label: Type, input: select, options: {query: types}}
  device: {input: select, options: {query: device_ids}}
  metric: {input: select, options: {query: metrics}}
  period: {input: daterange}
  hour: {label: Hour (UTC), input: select, options: {query: hours}}

queries:
  types: select device_type from dim_devices union select device_type from fct_unmapped_device_fields order by 1
  device_ids: select distinct device_id from dim_devices where {{ filter('device_type', device_type) }} order by 1
  metrics: select distinct metric from {{ queries.their_readings }} order by 1
  hours: |
    select strftime(hour_start, '%Y-%m-%d %H:00') from (
        select distinct date_trunc('hour', reading_at) as hour_start from {{ queries.their_readings }}
        where {{ filter('metric', metric) }} and {{ filter_date_range('reading_date', period) }}
    )
    order by 1 desc

  devices: |
    select * from dim_devices
    where {{ filter('device_type', device_type) }} and {{ filter('device_id', device) }}

  their_readings: |
    select * from fct_device_readings
    where {{ filter('device_type', device_type) }} and {{ filter('device_id', device) }}

  # dim_devices' times leave out those of a wrong clock.
  chosen: |
    select *, coalesce(reading_at between first_seen_at and last_seen_at, false) as has_sound_clock
    from (select *, strftime(reading_at, '%Y-%m-%d %H:00') as in_hour from {{ queries.their_readings }})
    join dim_devices using (device_type, device_id)
    where {{ filter('metric', metric) }} and {{ filter_date_range('reading_date', period) }}
        and {{ filter('in_hour', hour) }}

  # A device with no readings counts, unless readings were asked for.
  totals: |
    select
        *,
        devices > 0 {% if not metric %} or unmapped > 0 {% endif %} as has_data,
        not has_data as is_empty,
        readings > 0 as has_readings,
        unmapped > 0 as has_unmapped,
        silent > 0 as has_silent,
        silent = 0 as none_silent
    from (
        select count(distinct device_type) as types, count(distinct device_id) as devices
        from {% if metric or period or hour %}{{ queries.chosen }}{% else %}{{ queries.devices }}{% endif %}
    ), (
        select
            count(*) as readings,
            count(*) filter (not has_sound_clock) as wrong_clocks,
            count(distinct (metric, unit)) as metrics,
            count(distinct device_type) as reporting_types,
            count(distinct device_id) as reporting_devices,
            'Latest ' || strftime(max(reading_at) filter (has_sound_clock), '%-d %b %Y, %H:%M UTC') as latest
        from {{ queries.chosen }}
    ),
    (select coalesce(sum("Values"), 0) as unmapped, count(*) as unmapped_fields from {{ queries.unmapped }}),
    (select count(*) as silent from {{ queries.silences }})

  # Lines from other years would squeeze each other flat, so only those beside the fullest are drawn:
  # the three commonest metrics, from the six devices that reported them last.
  trace: |
    with sound as (select * from {{ queries.chosen }} where has_sound_clock),
    lines as (
        select
            device_type, device_id, metric, unit, count(*) as n, min(reading_at) as first_at, max(reading_at) as last_at,
            if(count(*) over (partition by device_id, metric, unit) > 1, device_id || ', ' || device_type, device_id) as series
        from sound group by device_type, device_id, metric, unit
    ),
    beside as (
        select lines.*, sum(lines.n) over (partition by lines.metric, lines.unit) as metric_n
        from lines, (select * from lines order by n desc, last_at desc limit 1) as fullest
        where lines.first_at <= fullest.last_at and lines.last_at >= fullest.first_at
    ),
    panels as (select * from beside qualify dense_rank() over (order by metric_n desc, metric, unit) <= 3),
    drawn as (
        select * from (select *, max(last_at) over (partition by device_id) as device_at from panels)
        qualify dense_rank() over (order by device_at desc, device_id) <= 6
    ),
    readings as (
        select metric as panel, sound.unit, series, epoch(reading_at) as along, reading_value as value
        from sound join drawn using (device_type, device_id, metric) where sound.unit is not distinct from drawn.unit
    )
    select
        *,
        (select count(distinct (metric, unit)) from drawn) as metrics,
        (select count(distinct device_id) from drawn) as devices
    from {{ queries.over_time }} order by panel, unit, series, along

  by_type: |
    select device_type as type, count(*) as readings
    from {{ queries.chosen }} group by all order by readings desc, type limit 12

  # A device whose files come on time only delivers less often, unless its latest file is as recent as
  # that of the device that is furthest on.
  silences: |
    select
        device_id as "Device", device_type as "Type",
        case
            when is_overdue = 1 then 'Its next file is overdue'
            when silence = 'no readings' then 'Sends records, but never a reading'
            when silence = 'readings stopped' then 'Sends records, but no more readings'
            else 'Stopped while its type went on'
        end as "Why",
        strftime(coalesce(silent_since, last_reading_at), '%Y-%m-%d %H:%M UTC') as "Since"
    from (from {{ queries.devices }}) as devices
    join (
        select device_type, arg_max(last_loaded_at, last_seen_at) as furthest_loaded_at from dim_devices group by all
    ) using (device_type)
    left join fct_silent_devices using (device_type, device_id)
    left join dim_device_rhythms using (device_type, device_id)
    where is_overdue = 1 or silence <> 'records stopped'
        or silence = 'records stopped'
            and if(rhythm_seconds is null, is_declared is distinct from 1, devices.last_loaded_at >= furthest_loaded_at)

  silent: select * from {{ queries.silences }} order by "Since", "Device", "Type" limit 150

  # fct_unmapped_device_fields says which fields gave no reading, but not on which device or when.
  unmapped: |
    select
        trim(concat(fields.field_name, ' ', fields.value_name)) as "Field", fields.device_type as "Type",
        outcome as "Reason", min(left(field_text, 40) || if(length(field_text) > 40, '…', '')) as "Example",
        count(*) as "Values"
    from (select *, strftime(reading_at, '%Y-%m-%d %H:00') as in_hour from fct_device_fields) as fields
    semi join fct_unmapped_device_fields as files
        on fields.load_id = files.load_id and fields.field_name = files.field_name
            and coalesce(fields.value_name, '') = files.value_name and outcome = reason
    where {{ filter('fields.device_type', device_type) }} and {{ filter('device_id', device) }}
        and {{ filter_date_range('reading_at', period) }} and {{ filter('in_hour', hour) }}
    group by all

  unused: select * from {{ queries.unmapped }} order by "Values" desc, 1, 2, 3 limit 100

charts:
  types: {type: kpi, query: totals, value: types, label: Device types}
  devices: {type: kpi, query: totals, value: devices, label: Devices}
  metrics: {type: kpi, query: totals, value: metrics, label: Metrics}
  readings: {type: kpi, query: totals, value: readings, label: Readings, support: {value: latest}}

  trace:
    title: Readings over time
    subtitle: >-
      {% set all = queries.totals.one %}
      {%- for drawn in queries.trace.rows[:1] -%}
      {{ drawn.metrics }} of {{ all.metrics | format('integer') }} metrics, from
      {{ drawn.devices }} of {{ all.reporting_devices | format('integer') }} devices.
      Long periods are thinned to their highs and lows.
      {%- endfor %}
      {% if all.wrong_clocks %}Readings with a wrong clock are left out: {{ all.wrong_clocks | format('integer') }}.{% endif %}
    type: custom
    template: trace
    query: trace
    style: {min_height: 480, max_height: 480}

  silent:
    title: Silent the longest
    subtitle: >-
      {{ queries.silent.rows | length }} of {{ queries.totals.one.silent | format('integer') }}
      {{- ', whatever the metric or period' if metric or period or hour else '' }}
    type: table
    query: silent
    style: &short {pagination: {page_rows: 10}}

  by_type:
    title: Readings by device type
    subtitle: >-
      {{ queries.by_type.rows | length }} of {{ queries.totals.one.reporting_types | format('integer') }}, largest first
    type: bar
    query: by_type
    x: type
    y: readings
    y_label: Readings
    height: 150
    style:
      orientation: horizontal
      axis_x: {title: {visible: false}}
      marks: {bar: {labels: {visible: true, position: above, format: integer}}}

  unused:
    title: Fields that gave no reading
    subtitle: >-
      {{ queries.unused.rows | length }} of {{ queries.totals.one.unmapped_fields | format('integer') }}, with
      {{ queries.totals.one.unmapped | format('integer') }} values in all{{ ', whatever the metric' if metric else '' }}
    type: table
    query: unused
    style: {<<: *short, columns: {Values: {format: integer}}}

rows:
  - visible: {query: totals, column: is_empty}
    text: >-
      No devices to show. Drop their files in a folder per type under `landing/devices/` and run
      `filemart run`.
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [types, devices, metrics, readings]
      - {visible: {query: totals, column: has_readings}, rows: [trace]}
      - {visible: {query: totals, column: has_silent}, rows: [silent]}
      - visible: {query: totals, column: none_silent}
        text: "{{ 'None of these devices' if device or device_type else 'No device' }} is silent or overdue."
      - {visible: {query: totals, column: has_unmapped}, rows: [unused]}
      - {visible: {query: totals, column: has_readings}, rows: [by_type]}
