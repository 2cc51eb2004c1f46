"""Five million rows from a CSV file into PostgreSQL, beside dlt on its two fastest paths."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import ROOT, Figure, Measured, filemart, measure, peer
from benchmarks.modes import FILE_ROWS, write_orders

ROWS = 5_000_000


def run(folder: Path) -> Iterator[Figure]:
    sys.path.append(str(ROOT / "tests/python"))
    from engines import postgres

    file, home = folder / "orders.csv", folder / "home"
    write_orders(file, range(ROWS))
    write_orders(folder / "sample.csv", range(FILE_ROWS))
    filemart(home, "init", ".", "--areas", "none")
    filemart(home, "add", "orders", folder / "sample.csv", "--key", "order_id")
    os.utime(shutil.copy(file, home / "landing/orders"), (0, 0))

    def on(database, *arguments: str) -> Measured:
        command = (sys.executable, "-m", "filemart", *arguments)
        database.rows("checkpoint")  # so that no command pays for the writes of the one before
        return measure(*command, cwd=home, env={"FILEMART_HOME": ".", **database.env})

    with postgres.running(fsync="on", track_commit_timestamp="on") as server:
        peers = {}
        for file_format in ("parquet", "csv"):
            with server.new_database() as database:
                name = database.name
                database.rows(f"alter role {name} password '{name}'")  # dlt garbles the usual one
                database.rows("checkpoint")
                url = f"postgresql://{name}:{name}@127.0.0.1:{server.port}/{name}"
                took = peer("dlt_postgres", file, url, file_format, cwd=folder / file_format)
                peers[f"dlt, by {file_format}"] = _until_committed(database, took)
        dlt = min(peers, key=peers.__getitem__)

        with server.new_database() as database:
            first = on(database, "run", "--target", "postgres")
            ours = _until_committed(database, first)
            yield Figure(f"`run`, until {ROWS:,} rows are in `raw`", ours, dlt, peers[dlt])
            yield Figure("The whole `run`, which also merges, tests and publishes them", first)

            half = FILE_ROWS // 2
            write_orders(home / "landing/orders/more.csv", range(ROWS - half, ROWS + half))
            ours = on(database, "run", "--target", "postgres")
            assert database.rows("select count(*) from fct_orders") == [(ROWS + half,)]
            yield Figure(f"`run`, {FILE_ROWS:,} more rows", ours, "The first run", first)

        with server.new_database() as database:
            ours = on(database, "publish", "--to", "postgres")
            assert database.rows("select count(*) from fct_orders") == [(ROWS + half,)]
            yield Figure("`publish` them, with a primary key", ours)


def _until_committed(database, command: Measured) -> float:
    """Seconds from the start of a command that has just ended to the commit of its last row."""
    started = time.time() - command.seconds
    [(rows, committed)] = database.rows(
        "select count(*), extract(epoch from max(pg_xact_commit_timestamp(xmin))) from raw.orders"
    )
    assert rows == ROWS
    return float(committed) - started
