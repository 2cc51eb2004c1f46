filemart:
  target: duckdb
  outputs:
    duckdb: &duckdb
      type: duckdb
      path: "{{ env_var('FILEMART_HOME', '.') or '.' }}/warehouse/filemart.duckdb"
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        # Past this, DuckDB spills to disk.
        memory_limit: "{{ env_var('FILEMART_MEMORY_LIMIT', '1GB') }}"
        preserve_insertion_order: false
        # As on the other engines.
        default_null_order: nulls_first_on_asc_last_on_desc

    # For trying out edits on the same lake: see docs/automation.md.
    dev:
      <<: *duckdb
      path: "{{ env_var('FILEMART_HOME', '.') or '.' }}/warehouse/dev/filemart.duckdb"
      schema: dev

    # For these three, `filemart run --target` fills the schema `raw` first: see docs/engines.md.
    postgres:
      type: postgres
      host: "{{ env_var('FILEMART_POSTGRES_HOST', '') }}"
      port: "{{ (env_var('FILEMART_POSTGRES_PORT', '') or 5432) | as_number }}"
      database: "{{ env_var('FILEMART_POSTGRES_DATABASE', '') or 'filemart' }}"
      user: "{{ env_var('FILEMART_POSTGRES_USER', '') }}"
      password: "{{ env_var('FILEMART_POSTGRES_PASSWORD', '') }}"
      # The server's certificate is verified, unless the server is on this machine.
      sslmode: >-
        {{ env_var('FILEMART_POSTGRES_SSLMODE', '') or ('prefer' if modules.re.fullmatch(
        '(?i)localhost|127([.][0-9]+){3}|::1|/[^,]*', env_var('FILEMART_POSTGRES_HOST', '')
        ) else 'verify-full') }}
      # dbt works here. BI tools read another schema, which only a build that passed reaches.
      schema: filemart
      retries: 0
      threads: 1

    sqlserver:
      type: sqlserver
      backend: mssql-python
      host: "{{ env_var('FILEMART_SQLSERVER_HOST', '') }}"
      port: "{{ (env_var('FILEMART_SQLSERVER_PORT', '') or 1433) | as_number }}"
      database: "{{ env_var('FILEMART_SQLSERVER_DATABASE', '') or 'filemart' }}"
      user: "{{ env_var('FILEMART_SQLSERVER_USER', '') }}"
      password: "{{ env_var('FILEMART_SQLSERVER_PASSWORD', '') }}"
      # `sql`, `windows` or a method of Entra ID. A service principal's id and secret are its user and password.
      authentication: "{{ env_var('FILEMART_SQLSERVER_AUTHENTICATION', '') or 'sql' }}"
      windows_login: "{{ (env_var('FILEMART_SQLSERVER_AUTHENTICATION', '') | lower == 'windows') | as_bool }}"
      client_id: "{{ env_var('FILEMART_SQLSERVER_USER', '') }}"
      client_secret: "{{ env_var('FILEMART_SQLSERVER_PASSWORD', '') }}"
      encrypt: true
      trust_cert: "{{ (env_var('FILEMART_SQLSERVER_TRUST_CERTIFICATE', '') | lower == 'true') | as_bool }}"
      schema: filemart
      retries: 5
      threads: 1

    spark:
      type: spark
      method: session
      host: unused
      schema: filemart
      threads: 4
