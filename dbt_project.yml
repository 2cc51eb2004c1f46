name: filemart
profile: filemart
require-dbt-version: ">=1.12.0"

# pytest's files are in tests/python: mixed with dbt's, the two break each other.
test-paths: [tests/data]
# `filemart run` names a folder of copies here when a seed was saved as other than plain CSV.
seed-paths: ["{{ env_var('FILEMART_TIDY_SEEDS', 'seeds') }}"]

flags:
  send_anonymous_usage_stats: false
  # By default dbt does not hash a seed over 1 MB, so incremental models would miss its edits.
  maximum_seed_size_mib: 0

# Models of the default schema are the marts: they, and only they, are published.
models:
  filemart:
    +materialized: table
    # SQL Server's adapter would make columnstores, which Azure SQL's small tiers lack.
    +as_columnstore: false
    staging:
      +materialized: view
      +schema: staging
    intermediate:
      +materialized: view
      +schema: intermediate

seeds:
  filemart:
    +schema: seeds
    # So that adding a column to a seed needs no flag.
    +full_refresh: true
    # DuckDB's own reader fails on mixed line ends, and on rows that stop early.
    +fast: false

snapshots:
  filemart:
    +schema: snapshots
    +as_columnstore: false
    # On Spark a snapshot needs Delta.
    +enabled: "{{ (target.type != 'spark' or env_var('FILEMART_SPARK_DELTA', '') | lower == 'true') | as_bool }}"
    +file_format: "{{ 'delta' if target.type == 'spark' else 'parquet' }}"
