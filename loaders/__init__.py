"""filemart's loaders and command line. They change shape; the dbt models decide meaning."""
