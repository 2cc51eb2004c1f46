"""The pipeline that the dlt peers share."""

import os


def pipeline(database: str):
    """Into the schema `raw`. It reports no usage and downloads no extension."""
    os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"
    import dlt
    from dlt.destinations.impl.duckdb.configuration import DuckDbCredentials

    database, settings = os.path.abspath(database), {"autoinstall_known_extensions": False}
    destination = dlt.destinations.duckdb(DuckDbCredentials(database, global_config=settings))
    return dlt.pipeline("peer", f"{database}.dlt", destination=destination, dataset_name="raw")
