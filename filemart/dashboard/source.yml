# The board of an added source's mart. A board of the source's name in charts/ takes its place.
title: $title
source: marts

variables:
  column: {label: Count by, input: select, required: true, options: {query: names}}
  search: {input: text, placeholder: Any text in a row}

queries:
  names: |
    select column_name from duckdb_columns() where table_name = '$mart'
    order by data_type <> 'VARCHAR', column_index

  found: |
    select * from "$mart"
    {% if search %} where contains(lower(concat_ws(' ', *columns(*))), lower({{ search }})) {% endif %}

  totals: |
    select
        count(*) > 0 as has_data,
        count(*) = 0 as is_empty,
        count(*) as rows,
        (select count(*) from {{ queries.names }}) as columns
    from {{ queries.found }}

  files: |
    select
        count(*) filter (status = 'loaded') as files,
        count(*) filter (status = 'quarantined') as quarantined,
        coalesce(strftime(max(loaded_at) filter (status = 'loaded'), 'Last %-d %b %Y, %H:%M UTC'), '') as latest
    from fct_file_loads where area = '$area'

  profile: |
    with summary as (
        select {
            'filled': count(columns(*)),
            'lowest': min(columns(*))::varchar,
            'highest': max(columns(*))::varchar
        } from {{ queries.found }}
    )
    select
        name as "Column", lower(data_type) as "Type", cell.filled as "Filled",
        if(length(cell.lowest) > 60, left(cell.lowest, 60) || '…', cell.lowest) as "Lowest",
        if(length(cell.highest) > 60, left(cell.highest, 60) || '…', cell.highest) as "Highest"
    from (unpivot summary on columns(*) into name name value cell)
    inner join duckdb_columns() on table_name = '$mart' and column_name = name
    order by column_index limit 300

  commonest: |
    select
        if(length(text) > 60, left(text, 60) || '…', coalesce(text, '(empty)')) as "Value",
        count(*) as "Rows",
        count(*) over () as values
    from (select columns([{{ column }}])::varchar as text from {{ queries.found }})
    group by text order by "Rows" desc, text limit 12

  sample: |
    select if(length(columns(*)) > 200, left(columns(*), 200) || '…', columns(*))
    from (select columns(*)::varchar from (select $shown from {{ queries.found }} order by all limit 150))

charts:
  rows: {type: kpi, query: totals, value: rows, label: Rows in $mart}
  files: {type: kpi, query: files, value: files, label: Files loaded in $area, support: {value: latest}, link: "/loads?area=$area"}
  quarantined: {type: kpi, query: files, value: quarantined, label: Files quarantined in $area, link: "/loads?area=$area"}

  profile:
    title: Columns
    subtitle: "{{ queries.profile.rows | length }} of {{ queries.totals.one.columns }}"
    type: table
    query: profile
    style: {column_defaults: {width: 130}, columns: {Filled: {format: integer}}}

  commonest:
    title: "Commonest in {{ column }}"
    subtitle: >-
      {{ queries.commonest.rows | length }} of
      {{ queries.commonest.rows | map(attribute='values') | first | default(0) | format('integer') }} values
    type: table
    query: commonest
    style: {columns: {Rows: {format: integer}, values: {visible: false}}}

  sample:
    title: Rows
    subtitle: >-
      The first {{ queries.sample.rows | length }} of {{ queries.totals.one.rows | format('integer') }},
      in {{ queries.sample.columns | length }} of {{ queries.totals.one.columns }} columns.
      Export the mart for all of them.
    type: table
    query: sample
    style: {column_defaults: {width: $column_width}}

rows:
  - visible: {query: totals, column: is_empty}
    text: No rows to show. Drop files in `landing/$area/` and run `filemart run`.
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [rows, files, quarantined]
      - sample
      - cols: [{width: 60%, rows: [profile]}, commonest]
