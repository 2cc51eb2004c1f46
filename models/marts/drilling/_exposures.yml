exposures:
  - name: drilling_board
    label: Drilling
    type: dashboard
    description: Depth against days, and a wellbore's path.
    owner: {name: Analytics}
    depends_on:
      - ref('agg_log_curves')
      - ref('agg_wellbore_days')
      - ref('dim_wellbores')
      - ref('fct_bha_runs')
      - ref('fct_drilling_activities')
      - ref('fct_drilling_messages')
      - ref('fct_trajectory_stations')
  - name: drilling_logs_board
    label: Well logs
    type: dashboard
    description: A wellbore's curves by depth and by time.
    owner: {name: Analytics}
    depends_on:
      - ref('agg_log_curves')
      - ref('agg_wellbore_days')
      - ref('dim_wellbores')
      - ref('fct_bha_runs')
      - ref('fct_drilling_activities')
      - ref('fct_drilling_messages')
      - ref('fct_log_values')
      - ref('fct_trajectory_stations')
  - name: drilling_operations_board
    label: Operations
    type: dashboard
    description: A wellbore's activities, lost time, BHA runs and messages.
    owner: {name: Analytics}
    depends_on:
      - ref('agg_log_curves')
      - ref('agg_wellbore_days')
      - ref('dim_wellbores')
      - ref('fct_bha_runs')
      - ref('fct_drilling_activities')
      - ref('fct_drilling_messages')
      - ref('fct_trajectory_stations')
