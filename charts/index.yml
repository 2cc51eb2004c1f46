title: Overview

# filemart supplies these: the boards in the menu, and the sources that `filemart add` made.
variables:
  boards: {input: multiselect, visible: false, options: {static: [index]}}
  added_sources: {input: multiselect, visible: false, options: {static: [index]}}

queries:
  totals: |
    select
        (select count(*) from fct_findings) as findings,
        count(*) filter (status = 'loaded') as files,
        files > 0 as has_files,
        coalesce(strftime(max(loaded_at) filter (status = 'loaded'), 'Last %-d %b %Y, %H:%M UTC'), 'None yet') as latest,
        (select count(*) from fct_rejected_rows) as rejected,
        count(*) filter (status = 'quarantined') as quarantined
    from fct_file_loads

  areas: |
    with added as (
        select null::varchar as area, 0 as mart_rows where false
        {% for name in added_sources %}
        union all select '{{ name }}', count(*) from "fct_{{ name }}"
        {% endfor %}
    ),
    files as (
        select
            area,
            count(*) filter (status = 'loaded') as loaded,
            count(*) filter (status = 'quarantined') as quarantined,
            max(loaded_at) filter (status = 'loaded') as latest
        from fct_file_loads group by area
    ),
    findings as (select area, count(*) as findings from fct_findings group by area),
    stale as (select area, count(*) as stale from fct_stale_marts group by area),
    areas as (
        select *, coalesce(amount, mart_rows, loaded, 0) as held,
            coalesce(unit, if(mart_rows is null, 'files', 'rows')) as things
        from agg_areas
        full join added using (area) full join files using (area)
        full join findings using (area) left join stale using (area)
    )
    select
        if({{ filter('area', boards) }}, area, 'loads') as board,
        upper(area[1]) || replace(area[2:], '_', ' ') as "Area",
        if(held > 0, format('{:,} {}', held, if(held = 1, regexp_replace(things, 's$', ''), things)), 'No data yet') as "Holds",
        if(held > 0, format('{}: {}', figure_name, if(figure = round(figure), format('{:,}', figure::bigint), format('{:.1f}', figure))), null)
            as "At a glance",
        strftime(latest, '%Y-%m-%d %H:%M') || ' UTC' as "Latest file",
        nullif(concat_ws(
            ', ',
            format('{:,} {}', findings, if(findings = 1, 'finding', 'findings')),
            format('{:,} quarantined', nullif(quarantined, 0)),
            format('{:,} stale {}', stale, if(stale = 1, 'mart', 'marts'))
        ), '') as "Needs a look"
    from areas where area <> 'loads' order by area

  rows_loaded: |
    select area, sum(rows_loaded) as rows from fct_file_loads where status = 'loaded' group by area

charts:
  findings: {type: kpi, query: totals, value: findings, label: Findings, link: /loads}
  files: {type: kpi, query: totals, value: files, label: Files loaded, support: {value: latest}, link: /loads}
  rejected: {type: kpi, query: totals, value: rejected, label: Rows rejected, link: /loads}
  quarantined: {type: kpi, query: totals, value: quarantined, label: Files quarantined, link: /loads}

  areas:
    title: What each area holds
    type: table
    query: areas
    style:
      columns:
        board: {visible: false}
        Area: {link: "/{{ board }}"}

  rows_loaded:
    title: Rows loaded by area
    type: bar
    query: rows_loaded
    x: area
    y: rows
    y_label: Rows
    height: 260
    style:
      axis_x: {title: {visible: false}}
      marks: {bar: {labels: {visible: true, position: above, format: integer}}}

rows:
  - cols: [findings, files, rejected, quarantined]
  - areas
  - {visible: {query: totals, column: has_files}, rows: [rows_loaded]}
