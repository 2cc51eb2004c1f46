"""Run dbt on an engine, publish the marts, and read them. Only this package imports dbt."""
