name: filemart
profile: filemart
require-dbt-version: ">=1.12.0"

# `filemart run` names a folder of copies here when a seed was saved as other than plain CSV.
seed-paths: ["{{ var('filemart_seeds', 'seeds') }}"]

flags:
  send_anonymous_usage_stats: false
  # By default dbt does not hash a seed over 1 MB, so incremental models would miss its edits.
  maximum_seed_size_mib: 0

on-run-start: "{{ prepare_build() }}"

models:
  filemart:
    +materialized: table
    # A model is a mart, and is published, unless it or its folder says otherwise.
    +meta: {published: true}
    # SQL Server's adapter would make columnstores, which Azure SQL's small tiers lack.
    +as_columnstore: false
    staging:
      +materialized: view
      +schema: staging
      +meta: {published: false}
    intermediate:
      +materialized: view
      +schema: intermediate
      +meta: {published: false}
    # filemart's own models: the ledger, and the marts that report on the loads.
    filemart:
      lake: {+materialized: view, +schema: staging, +meta: {published: false}}
      audit:
        steps: {+materialized: view, +schema: intermediate, +meta: {published: false}}

seeds:
  filemart:
    +schema: seeds
    # So that adding a column to a seed needs no flag.
    +full_refresh: true

snapshots:
  filemart:
    +schema: snapshots
    +pre-hook: "{{ forget_purged_versions() }}"
    +as_columnstore: false
    # On Spark a snapshot needs Delta.
    +enabled: "{{ (target.type != 'spark' or env_var('FILEMART_SPARK_DELTA', '') | lower == 'true') | as_bool }}"
    +file_format: "{{ 'delta' if target.type == 'spark' else 'parquet' }}"
