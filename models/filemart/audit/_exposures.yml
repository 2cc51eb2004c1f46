# The boards of charts/, so that dbt's lineage shows what a change to a mart reaches.
exposures:
  - name: index_board
    label: Overview
    type: dashboard
    description: The first page, with what each area holds and what needs attention.
    owner: {name: Analytics}
    depends_on:
      - ref('agg_areas')
      - ref('fct_file_loads')
      - ref('fct_findings')
      - ref('fct_rejected_rows')

  - name: loads_board
    label: Loads
    type: dashboard
    description: Every file, findings, rejected rows with their reasons, and each area's freshness.
    owner: {name: Analytics}
    depends_on:
      - ref('fct_file_loads')
      - ref('fct_findings')
      - ref('fct_rejected_rows')
