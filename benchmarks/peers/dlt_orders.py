"""dlt by way of Arrow, Parquet and DuckDB. Arguments: FILE DATABASE [append|merge|unread]

With `unread`, dlt is told the columns and hands JSON Lines to DuckDB without reading it. It then
sees no new column and no nested list. Its DuckDB destination takes no CSV in that way.
"""

import sys

from benchmarks.peers.to_duckdb import pipeline

COLUMNS = {
    **dict.fromkeys(["customer", "city", "sku", "note"], "text"),
    **dict.fromkeys(["order_id", "quantity"], "bigint"),
    "placed_at": "timestamp",
    "amount": "double",
    "weight": "double",
    "is_gift": "bool",
}


def batches(file: str):
    from pyarrow import csv, json

    if file.endswith(".csv"):
        yield from csv.open_csv(file, csv.ReadOptions(block_size=32 << 20))
    else:
        yield from json.open_json(file, json.ReadOptions(block_size=32 << 20))


def main(file: str, database: str, way: str = "append") -> None:
    to_duckdb = pipeline(database)
    import dlt

    if way == "unread":
        columns = {name: {"data_type": kind} for name, kind in COLUMNS.items()}
        whole_file = dlt.mark.with_file_import(file, "jsonl")
        to_duckdb.run(dlt.resource([whole_file], name="orders", columns=columns))
    else:
        key = {"primary_key": "order_id"} if way == "merge" else {}
        orders = dlt.resource(batches(file), name="orders", write_disposition=way, **key)
        to_duckdb.run(orders, loader_file_format="parquet")


if __name__ == "__main__":
    main(*sys.argv[1:])
