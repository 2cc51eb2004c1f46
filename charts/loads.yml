title: Loads

variables:
  area: {input: select, options: {query: areas}}
  status: {input: select, options: {query: statuses}}
  search: {input: text, placeholder: Name or reason}
  page: {label: Files, input: select, required: true, options: {query: pages}}

queries:
  areas: |
    select area from fct_file_loads union select area from fct_findings
    union select area from fct_stale_marts order by area

  statuses: |
    select distinct status as value, replace(status, '_', ' ') as label
    from fct_file_loads where {{ filter('area', area) }} order by value

  # A cell cannot break its lines.
  files: |
    select * replace (regexp_replace(reason, '\n\s*', ' ', 'g') as reason), concat_ws('/', area, nullif(folder, ''), file_name) as path
    from fct_file_loads
    where {{ filter('area', area) }} and {{ filter('status', status) }}
    {% if search %} and contains(lower(concat_ws(' ', path, reason)), lower({{ search }})) {% endif %}

  pages: |
    select n // 150 + 1 as value, format('{:,} to {:,}', n + 1, least(n + 150, files)) as label
    from (select count(*) as files from {{ queries.files }}), range(0, files, 150) as firsts(n)
    order by n

  rejects: |
    select rejects.*, path
    from fct_rejected_rows as rejects inner join {{ queries.files }} using (load_id)

  # A finding or a stale mart that is about no one file has no status, and no name to search.
  open_findings: |
    select findings.*, coalesce(path, findings.area) as place
    from fct_findings as findings left join {{ queries.files }} using (load_id)
    where {{ filter('findings.area', area) }} {% if status or search %} and path is not null {% endif %}

  stale: |
    select
        string_agg(mart, ', ' order by mart) as "Marts",
        strftime(stale_since, '%Y-%m-%d %H:%M UTC') as "Since",
        reason as "Reason"
    from fct_stale_marts
    where {{ filter('area', area) }} {% if status or search %} and false {% endif %}
    group by stale_since, reason order by stale_since, 1

  totals: |
    with counts as (
        select
            count(*) as arrived,
            count(*) filter (status = 'loaded') as files,
            count(*) filter (status = 'quarantined') as quarantined,
            coalesce(sum(rows_loaded) filter (status = 'loaded'), 0) as loaded,
            (select count(*) from {{ queries.rejects }}) as rejected,
            (select count(*) from {{ queries.open_findings }}) as findings,
            exists (from {{ queries.stale }}) as has_stale
        from {{ queries.files }}
    )
    select
        *,
        format('Of {:,} that arrived', arrived) as of_all,
        rejected > 0 as has_rejects,
        findings > 0 as has_findings,
        quarantined > 0 as has_quarantined,
        arrived > 0 as has_data,
        not (has_data or has_findings or has_stale) as is_empty
    from counts

  by_area: |
    select area, replace(status, '_', ' ') as "Status", count(*) as files
    from {{ queries.files }} group by area, status order by area, status

  freshness: |
    select
        area as "Area",
        coalesce(sum(rows_loaded) filter (status = 'loaded'), 0) as "Rows",
        strftime(max(loaded_at) filter (status = 'loaded'), '%Y-%m-%d %H:%M UTC') as "Latest file",
        round(epoch(now()) - epoch(max(loaded_at) filter (status = 'loaded'))) as "Age when drawn"
    from {{ queries.files }} group by area order by area

  every_file: |
    select
        path as "File", replace(status, '_', ' ') as "Status",
        strftime(loaded_at, '%Y-%m-%d %H:%M:%S UTC') as "Arrived",
        rows_loaded as "Rows", rows_rejected as "Rejected", load_id as "Load", reason as "Reason"
    from {{ queries.files }}
    order by load_id desc limit 150 offset 150 * (coalesce({{ page }}, 1) - 1)

  quarantined: |
    select path as "File", reason as "Reason"
    from {{ queries.files }} where status = 'quarantined' order by load_id desc limit 50

  # A reason has each seed row that it offers on a line of its own, under the case that it is for.
  to_copy: |
    with lines as (
        select path, load_id, unnest(parts) as line, generate_subscripts(parts, 1) as place
        from (select load_id, path from {{ queries.files }} where status = 'quarantined')
        join (select load_id, string_split(reason, chr(10)) as parts from fct_file_loads) using (load_id)
    )
    select
        path || '. ' || trim(lag(line) over (partition by load_id order by place)) as label,
        trim(line) as text
    from lines qualify starts_with(line, '      ') and ends_with(label, ':')
    order by load_id desc, place limit 100

  # Without the value and the place that a reason quotes, like rejects fall together.
  reasons: |
    select
        min(reason) as "Reason, for example",
        area as "Area",
        count(*) as "Rows",
        count(distinct load_id) as "Files",
        count(*) over () as reasons
    from {{ queries.rejects }}
    group by area, regexp_replace(reason, '''.*''|\b\d+\b', '', 'g')
    order by "Rows" desc, 2, 1 limit 10

  latest_rejects: |
    select
        path as "File", line_number as "Line", reason as "Reason",
        if(length(raw_text) > 120, left(raw_text, 120) || '…', raw_text) as "Row"
    from {{ queries.rejects }} order by load_id desc, reject_number limit 50

  findings: |
    select place as "File or area", detail as "What was found", advice as "Next step"
    from {{ queries.open_findings }} order by finding_number limit 100

charts:
  files: {type: kpi, query: totals, value: files, label: Files loaded, support: {value: of_all}}
  loaded: {type: kpi, query: totals, value: loaded, label: Rows loaded}
  rejected: {type: kpi, query: totals, value: rejected, label: Rows rejected}
  set_aside: {type: kpi, query: totals, value: quarantined, label: Files quarantined}

  stale:
    title: Stale marts
    subtitle: These are as their last good build left them
    type: table
    query: stale
    style: {columns: {Marts: {width: 35%}, Since: {width: 15%}, Reason: {width: 50%}}}

  findings:
    title: Findings
    subtitle: "{{ queries.findings.rows | length }} of {{ queries.totals.one.findings | format('integer') }}"
    type: table
    query: findings
    style:
      pagination: &short {page_rows: 5}
      columns: {File or area: {width: 22%}, What was found: {width: 39%}, Next step: {width: 39%}}

  quarantined:
    title: Quarantined files
    subtitle: >-
      The latest {{ queries.quarantined.rows | length }} of
      {{ queries.totals.one.quarantined | format('integer') }}
    type: table
    query: quarantined
    style: {pagination: *short, columns: {File: {width: 22%}, Reason: {width: 78%}}}

  every_file:
    title: Files
    subtitle: >-
      {{ queries.every_file.rows | length }} of {{ queries.totals.one.arrived | format('integer') }},
      latest first{% if page and page > 1 %}, after {{ (150 * (page - 1)) | format('integer') }} later ones{% endif %}
    type: table
    query: every_file
    style:
      columns:
        File: {width: 29%}
        Status: {width: 8%}
        Arrived: {width: 15%}
        Rows: {width: 8%, format: integer}
        Rejected: {width: 7%, format: integer}
        Load: {width: 7%, format: id}
        Reason: {width: 26%}

  by_area:
    title: Files by area
    type: bar
    query: by_area
    x: area
    y: files
    color: Status
    y_label: Files
    height: 240
    sort: {by: area, order: asc}
    style: {stack: zero, axis_x: {title: {visible: false}}}

  freshness:
    title: Freshness
    type: table
    query: freshness
    style: {columns: {Rows: {format: integer}, Age when drawn: {format: duration}}}

  reasons:
    title: Why rows were rejected
    subtitle: >-
      {{ queries.reasons.rows | length }} of
      {{ queries.reasons.rows[:1] | sum(attribute='reasons') | format('integer') }},
      commonest first
    type: table
    query: reasons
    style:
      columns:
        Reason, for example: {width: 65%}
        Rows: {format: integer}
        Files: {format: integer}
        reasons: {visible: false}

  latest_rejects:
    title: Rejected rows
    subtitle: >-
      The latest {{ queries.latest_rejects.rows | length }} of
      {{ queries.totals.one.rejected | format('integer') }}. All are in fct_rejected_rows.
    type: table
    query: latest_rejects
    style:
      pagination: *short
      columns: {File: {width: 22%}, Line: {width: 8%, format: id}, Reason: {width: 35%}, Row: {width: 35%}}

style:
  charts:
    category_colors:
      Status:
        values:
          loaded: category.blue.dark
          quarantined: negative.solid
          withdrawn: warning.solid
          duplicate: dbt-grays.muted
          not read: dbt-grays.disabled

rows:
  - visible: {query: totals, column: is_empty}
    text: No files to show. Drop some in an area's folder of `landing/` and run `filemart run`.
  - {visible: {query: totals, column: has_data}, cols: [files, loaded, rejected, set_aside]}
  - {visible: {query: totals, column: has_stale}, rows: [stale]}
  - {visible: {query: totals, column: has_findings}, rows: [findings]}
  - {visible: {query: totals, column: has_quarantined}, rows: [quarantined]}
  - {visible: {query: totals, column: has_rejects}, rows: [reasons, latest_rejects]}
  - visible: {query: totals, column: has_data}
    rows:
      - cols: [by_area, freshness]
      - every_file
