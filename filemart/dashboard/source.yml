# The board of an added source's mart. A board of the source's name in charts/ takes its place.
# source_board.py fills in what stands in angle brackets.
title: << title >>
source: marts

variables:
  column: {label: Count by, input: select, required: true, options: {query: names}}
  search: {input: text, placeholder: Any text in a row}
<% if has_files %>
  month_by: {label: Months by, input: select, required: true, options: {query: dates}}
  file_totals: {input: multiselect, visible: false, options: {static: [none]}}
<% endif %>

queries:
  names: |
    select column_name from duckdb_columns() where table_name = '<< mart >>'
    order by data_type <> 'VARCHAR', column_index

  found: |
    select * from "<< mart >>"
    {% if search %} where contains(lower(concat_ws(' ', *columns(*))), lower({{ search }})) {% endif %}

  totals: |
    select
        count(*) > 0 as has_data,
        count(*) = 0 as is_empty,
        count(*) as rows,
        (select count(*) from {{ queries.names }}) as columns
    from {{ queries.found }}

  # A cell cannot break its lines.
  open: |
    select what as "What", place as "File", regexp_replace(cause, '\n\s*', ' ', 'g') as "Cause and next step", count(*) over () as things
    from (
        select 'quarantined' as what, concat_ws('/', nullif(folder, ''), file_name) as place, reason as cause, load_id
        from fct_file_loads where area = '<< area >>' and status = 'quarantined'
    <% if 'fct_findings' in published %>
        union all
        select if(kind = 'missed_delivery', 'late', 'finding'), file_name, concat_ws(' ', detail, advice), load_id
        from fct_findings where area = '<< area >>'
    <% endif %>
    )
    order by what <> 'late', load_id desc nulls first, cause limit 50

  files: |
    select
        count(*) filter (status = 'loaded') as files,
        count(*) filter (status = 'quarantined') as quarantined,
        coalesce(sum(rows_rejected) filter (status = 'loaded'), 0) as rejected,
        files > 0 as has_loaded,
        rejected > 0 as has_rejects,
        exists (from {{ queries.open }}) as has_open,
        coalesce(strftime(max(loaded_at) filter (status = 'loaded'), 'Last %-d %b %Y, %H:%M UTC'), '') as latest
    from fct_file_loads where area = '<< area >>'

<% if 'fct_rejected_rows' in published %>
  rejects: |
    select concat_ws('/', nullif(folder, ''), file_name) as "File", line_number as "Line", reason as "Reason"
    from fct_rejected_rows where area = '<< area >>' order by load_id desc, reject_number limit 50

<% endif %>
<% if has_files %>
  loads: |
    select *, concat_ws('/', nullif(folder, ''), file_name) as path
    from fct_file_loads where area = '<< area >>' and status = 'loaded'

  # A file is compared with the median of those before it. It is unusual at three times that, or a third.
  measures: |
    with latest as (from {{ queries.loads }} order by load_id desc limit << files_shown + files_compared >>),
    as_they_came as (
        select cells[1]::bigint as load_id, cells[2] as name, cells[3]::double as total
        from (select string_split(unnest({{ file_totals or [''] }}), ' ') as cells) where len(cells) = 3
    ),
    in_the_mart as (
        select load_id, [<% for each in amounts %>sum("<< each.name >>")::double, <% endfor %>0] as totals
        from "<< mart >>" where load_id in (select load_id from latest) group by load_id
    ),
    measured as (
        select load_id, 0 as place, 'Rows' as name, rows_loaded::double as total from latest
        union all
        select latest.load_id, amounts.place, amounts.name, coalesce(as_they_came.total, totals[amounts.place], 0)
        from latest
        cross join unnest([<% for each in amounts %>'<< each.name >>', <% endfor %>null::text]) with ordinality as amounts(name, place)
        left join as_they_came on latest.load_id = as_they_came.load_id and amounts.name = as_they_came.name
        left join in_the_mart on latest.load_id = in_the_mart.load_id
        where amounts.name is not null
    )
    select
        *,
        if(count(*) over earlier >= 2, median(total) over earlier, null) as usual,
        total / nullif(usual, 0) as ratio,
        case
            when ratio >= 10 then format('{:,.0f} times the usual', ratio)
            when ratio >= 3 then format('{:.1f} times the usual', ratio)
            when ratio < 0 then 'of the other sign'
            when ratio <= 1 / 3 then format('{:.0f}% of the usual', 100 * ratio)
            when usual = 0 and total <> 0 then 'usually zero'
        end as oddity
    from measured
    window earlier as (partition by place order by load_id rows between << files_compared >> preceding and 1 preceding)

  last_file: |
    select
        max_by(path, load_id) as path,
        strftime(max_by(loaded_at, load_id), '%-d %b %Y, %H:%M UTC') as arrived,
        max_by(rows_rejected, load_id) as rejected,
        max(load_id) as load_id
    from {{ queries.loads }}

  latest: |
    select
        coalesce(oddity, if(usual is null, 'too few files to tell', 'normal')) as "Looks",
        if(place = 0, name, 'Total of ' || name) as "Measure",
        replace(format('{:,.2f}', total), '.00', '') as "This file",
        replace(format('{:,.2f}', usual), '.00', '') as "Usual"
    from {{ queries.measures }} where load_id = (select load_id from {{ queries.last_file }})
    order by oddity is null, place

  dates: |
    select column_name as value from duckdb_columns()
    where table_name = '<< mart >>' and data_type in ('DATE', 'TIMESTAMP')
    union all select 'Arrival of the file'

  # A rejected row has no date, so it counts in the month that most of its file's rows are in.
  months: |
    with dated as (
        select
            date_trunc('month', {% if month_by == 'Arrival of the file' %}loads.loaded_at{% else %}columns([{{ month_by }}]){% endif %}) as month,
            mart.load_id,
            [<% for each in listed %>"<< each.name >>"::double, <% endfor %>0] as amounts
        from "<< mart >>" as mart
        {% if month_by == 'Arrival of the file' %}left join (select load_id, loaded_at from {{ queries.loads }}) as loads using (load_id){% endif %}
    ),
    by_month as (
        select month, count(*) as rows, [<% for each in listed %>sum(amounts[<< loop.index >>]), <% endfor %>0] as totals
        from dated group by month
    ),
    rejects as (
        select coalesce(month, date_trunc('month', loaded_at)) as month, sum(rows_rejected) as rejected
        from {{ queries.loads }}
        left join (select load_id, mode(month) as month from dated group by load_id) using (load_id)
        where rows_rejected > 0 group by 1
    )
    select month as first_day, coalesce(rows, 0) as rows, coalesce(rejected, 0) as rejected, totals, count(*) over () as months
    from by_month full join rejects using (month)

  <% for group in amount_groups %>
  by_file_<< loop.index >>: |
    select
        path as "File", strftime(loaded_at, '%Y-%m-%d %H:%M UTC') as "Arrived",
        rows_loaded as "Rows", rows_rejected as "Rejected",
    <% for each in group %>
        max(total) filter (place > 0 and name = '<< each.name >>') as total_<< loop.index >>,
    <% endfor %>
        string_agg(name || ': ' || oddity, '; ' order by place)
            filter (name in ('Rows'<% for each in group %>, '<< each.name >>'<% endfor %>)) as "Unusual"
    from {{ queries.loads }} inner join {{ queries.measures }} using (load_id)
    group by load_id, 1, 2, 3, 4 order by load_id desc limit << files_shown >>

  by_month_<< loop.index >>: |
    select
        coalesce(strftime(first_day, '%B %Y'), 'No date') as "Month", rows as "Rows", rejected as "Rejected",
    <% for each in group %>
        totals[<< amounts.index(each) + 1 >>] as total_<< loop.index >>,
    <% endfor %>
        months
    from {{ queries.months }} order by first_day desc nulls first limit 36

  <% endfor %>
<% endif %>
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
    inner join duckdb_columns() on table_name = '<< mart >>' and column_name = name
    order by column_index limit 300

  commonest: |
    select
        if(length(text) > 60, left(text, 60) || '…', coalesce(text, '(empty)')) as "Value",
        count(*) as "Rows",
        count(*) over () as values
    from (select columns([{{ column }}])::varchar as text from {{ queries.found }})
    group by text order by "Rows" desc, text limit 12

  # Each table of a wide mart has the same rows in the same order, those of the latest file first.
<% set order = 'load_id desc, ' * has_load_id ~ 'line_number, ' * has_line_number ~ 'rowid' %>
  first_rows: |
    select * from "<< mart >>" where rowid in (
        select rowid from "<< mart >>"
        {% if search %} where contains(lower(concat_ws(' ', *columns(*))), lower({{ search }})) {% endif %}
        order by << order >> limit << 150 if column_groups | length <= 2 else 15 >>
    )
    order by << order >>

<% for group in column_groups %>
  sample<< '_%d' % loop.index if not loop.first >>: |
    select if(length(columns(*)) > 200, left(columns(*), 200) || '…', columns(*))
    from (select columns(*)::varchar from (select #<< group | join(', #') >> from {{ queries.first_rows }}))

<% endfor %>
charts:
  rows: {type: kpi, query: totals, value: rows, label: Rows in << mart >>}
  files: {type: kpi, query: files, value: files, label: Files loaded in << area >>, support: {value: latest}, link: "/loads?area=<< area >>"}
  quarantined: {type: kpi, query: files, value: quarantined, label: Files quarantined in << area >>, link: "/loads?area=<< area >>"}
  rejected: {type: kpi, query: files, value: rejected, label: Rows rejected in << area >>, link: "/loads?area=<< area >>"}

  open:
    title: Needs a look
    subtitle: >-
      {{ queries.open.rows | length }} of
      {{ queries.open.rows[:1] | sum(attribute='things') | format('integer') }}
    type: table
    query: open
    conditional_formatting:
      What: {when: [{in: [late, quarantined], font: &alarming {color: negative.text, weight: "600"}}]}
    style:
      pagination: {page_rows: 5}
      columns: {What: {width: 8%}, File: {width: 22%}, Cause and next step: {width: 70%}, things: {visible: false}}

<% if 'fct_rejected_rows' in published %>
  rejects:
    title: Rejected rows
    subtitle: >-
      The latest {{ queries.rejects.rows | length }} of {{ queries.files.one.rejected | format('integer') }}
    type: table
    query: rejects
    style:
      pagination: {page_rows: 5}
      columns: {File: {width: 30%}, Line: {width: 10%, format: id}, Reason: {width: 60%}}

<% endif %>
<% if has_files %>
  latest:
    title: Does the latest file look normal?
    subtitle: >-
      {{ queries.last_file.one.path }} came on {{ queries.last_file.one.arrived }}.
      Rejected rows: {{ queries.last_file.one.rejected }}.
      Usual is the median of up to << files_compared >> files before it.
    type: table
    query: latest
    conditional_formatting:
      Looks: {when: [{in: [normal, too few files to tell], font: {weight: "400"}}, {default: true, font: *alarming}]}
    style: {pagination: {page_rows: 8}}

  <% for group in amount_groups %>
  by_file_<< loop.index >>:
    title: By file<< ', continued' if not loop.first >>
    subtitle: >-
      The latest {{ queries.by_file_<< loop.index >>.rows | length }} of {{ queries.files.one.files | format('integer') }}.
    <% if listed != amounts %>
      These tables have the first << listed | length >> of << amounts | length >> amounts.
    <% endif %>
    <% if group %>
      {% if file_totals %}A total is of the file as it came.{% else %}A total is of the file's rows that are still in << mart >>.{% endif %}
    <% endif %>
    type: table
    query: by_file_<< loop.index >>
    conditional_formatting:
      Unusual: {when: [{is_null: false, font: *alarming}]}
      Rejected: {when: [{gt: 0, font: *alarming}]}
    style:
      pagination: {page_rows: 10}
      columns:
        Rows: {format: integer}
        Rejected: {format: integer}
    <% for each in group %>
        total_<< loop.index >>: {label: "<< each.name >>", format: "<< each.format >>"}
    <% endfor %>

  by_month_<< loop.index >>:
    title: By month<< ', continued' if not loop.first >>
    subtitle: >-
      The latest {{ queries.by_month_<< loop.index >>.rows | length }} of
      {{ queries.by_month_<< loop.index >>.rows[:1] | sum(attribute='months') | format('integer') }}
      in << mart >>, by {{ month_by | lower }}
    type: table
    query: by_month_<< loop.index >>
    style:
      pagination: {page_rows: 6}
      columns:
        months: {visible: false}
        Rows: {format: integer}
        Rejected: {format: integer}
    <% for each in group %>
        total_<< loop.index >>: {label: "<< each.name >>", format: "<< each.format >>"}
    <% endfor %>

  <% endfor %>
<% endif %>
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
      {{ queries.commonest.rows[:1] | sum(attribute='values') | format('integer') }} values
    type: table
    query: commonest
    style: {columns: {Rows: {format: integer}, values: {visible: false}}}

<% for group in column_groups %>
<% set name = 'sample' if loop.first else 'sample_%d' % loop.index %>
  << name >>:
    title: << 'Rows' if loop.first else 'The same rows, continued' >>
    subtitle: >-
      {{ queries.<< name >>.rows | length }} of {{ queries.totals.one.rows | format('integer') }}<< ', from the latest file back' if has_load_id >>.
      Columns << group[0] >> to << group[-1] >> of {{ queries.totals.one.columns }}.
    type: table
    query: << name >>
    style: {pagination: {page_rows: << 10 if loop.length <= 2 else 5 >>}, column_defaults: {width: << table_width // group | length >>}}

<% endfor %>
rows:
  - visible: {query: totals, column: is_empty}
    text: No rows to show. Drop files in `landing/<< area >>/` and run `filemart run`.
  - {visible: {query: totals, column: has_data}, cols: [rows, files, rejected, quarantined]}
  - {visible: {query: files, column: has_open}, rows: [open]}
<% if has_files %>
  - visible: {query: files, column: has_loaded}
    rows:
      - latest
  <% for group in amount_groups %>
      - by_file_<< loop.index >>
  <% endfor %>
  <% for group in amount_groups %>
      - by_month_<< loop.index >>
  <% endfor %>
<% endif %>
<% if 'fct_rejected_rows' in published %>
  - {visible: {query: files, column: has_rejects}, rows: [rejects]}
<% endif %>
  - visible: {query: totals, column: has_data}
    rows:
      - sample
<% for group in column_groups[1:] %>
      - sample_<< loop.index + 1 >>
<% endfor %>
      - cols: [{width: 60%, rows: [profile]}, commonest]
