filemart:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('FILEMART_HOME', '.') or '.' }}/warehouse/filemart.duckdb"
      threads: 1
      # Shows the lake as the schema `raw`.
      plugins:
        - module: loaders.engines.duckdb
      module_paths: [.]
      config_options:
        autoinstall_known_extensions: false
        # Past this, DuckDB spills to disk.
        memory_limit: "{{ env_var('FILEMART_MEMORY_LIMIT', '1GB') }}"
        preserve_insertion_order: false
