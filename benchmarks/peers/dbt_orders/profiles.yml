peer:
  target: local
  outputs:
    local:
      type: duckdb
      path: orders.duckdb
      config_options:
        autoinstall_known_extensions: false
