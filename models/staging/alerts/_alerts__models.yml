models:
  - name: stg_alerts__rules
    description: >
      One row per row of the rules seed, trimmed, with each number both as typed and as read.
