models:
  - name: int_telemetry_changes
    description: >
      One row per delivery that was ever loaded, with the ledger position at which its file was last
      loaded, reloaded or withdrawn.
