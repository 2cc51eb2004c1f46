"""dlt by way of Arrow, Parquet and DuckDB. Usage: dlt_orders.py FILE DATABASE [unread]

With `unread`, dlt is told the columns and hands JSON Lines to DuckDB without reading it. It then
sees no new column and no nested list. Its DuckDB destination takes no CSV in that way.
"""

import os
import sys

COLUMNS = {
    **dict.fromkeys(["customer", "city", "sku", "note"], "text"),
    **dict.fromkeys(["order_id", "quantity"], "bigint"),
    "placed_at": "timestamp",
    "amount": "double",
    "weight": "double",
    "is_gift": "bool",
}


def main(file: str, database: str, is_unread: bool) -> None:
    os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"
    import dlt
    from dlt.destinations.impl.duckdb.configuration import DuckDbCredentials

    @dlt.resource(name="orders", columns={n: {"data_type": kind} for n, kind in COLUMNS.items()})
    def unread():
        yield dlt.mark.with_file_import(file, "jsonl")

    @dlt.resource
    def orders():
        from pyarrow import csv, json

        if file.endswith(".csv"):
            yield from csv.open_csv(file, csv.ReadOptions(block_size=32 << 20))
        else:
            yield from json.open_json(file, json.ReadOptions(block_size=32 << 20))

    settings = {"autoinstall_known_extensions": False}
    destination = dlt.destinations.duckdb(DuckDbCredentials(database, global_config=settings))
    pipeline = dlt.pipeline(
        "orders", f"{database}.dlt", destination=destination, dataset_name="raw"
    )
    if is_unread:
        pipeline.run(unread())
    else:
        pipeline.run(orders(), loader_file_format="parquet")


if __name__ == "__main__":
    main(sys.argv[1], os.path.abspath(sys.argv[2]), "unread" in sys.argv[3:])
