exposures:
  - name: racecar_board
    label: Racecar
    type: dashboard
    description: An outing's laps, and one lap's track and traces.
    owner: {name: Analytics}
    depends_on:
      - ref('agg_laps')
      - ref('dim_outings')
      - ref('fct_lap_readings')
  - name: racecar_compare_board
    label: Laps compared
    type: dashboard
    description: Where one lap gains and loses time on another.
    owner: {name: Analytics}
    depends_on:
      - ref('agg_lap_sectors')
      - ref('agg_laps')
      - ref('dim_outings')
      - ref('fct_lap_distances')
