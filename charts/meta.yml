# What every board shares. `marts` is the published copy, which filemart points to.
source: marts

style:
  frame: {margin: 28, width: 1200}
  fonts:
    heading: {case: none}
  footer: {visible: false}
  timestamp: {format: "Drawn at %H:%M UTC on %-d %b %Y"}
  charts:
    max_height: 330
    title:
      font: {family: "'Source Serif 4', Georgia, serif", size: 18, weight: 500}
    color:
      categorical:
        palette: [category.blue.dark, vivid-10.4, vivid-10.3, vivid-10.2, vivid-10.5, vivid-10.6,
          vivid-10.7, vivid-10.8, vivid-10.9, vivid-10.10]
    axis:
      title: {visible: true, font: {case: none}}
    axis_x:
      labels: {clock: 24}
    axis_y: {position: left}
    legend:
      title: {font: {case: none}}
    kpi:
      label: {font: {case: none}}
      value: {format: integer}
    table:
      pagination: {page_rows: 15}
      header: {font: {case: none}}
