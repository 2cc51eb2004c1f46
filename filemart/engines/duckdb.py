"""The plugin that profiles.yml names, by which plain dbt reads the lake."""

from filemart.build.engines.duckdb import Plugin

__all__ = ["Plugin"]
