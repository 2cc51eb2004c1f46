"""Five million rows from a CSV file into PostgreSQL, beside dlt on its two fastest paths."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.measure import ROOT, Figure, Measured, filemart, measure, peer

ROWS = 5_000_000
ORDERS = """
    select
        range as order_id,
        timestamp '2024-01-01' + to_seconds(range * 7) as placed_at,
        printf('C%07d', hash(range, 1) % 200000) as customer,
        ['Omaha', 'Köln', 'São Paulo', 'Leeds'][1 + cast(hash(range, 2) % 4 as int)] as city,
        concat('SKU-', hash(range, 3) % 5000) as sku,
        1 + hash(range, 4) % 20 as quantity,
        hash(range, 5) % 100000 / 100 as amount,
        hash(range, 6) % 30000000 / 1e6 as weight,
        hash(range, 7) % 10 = 0 as is_gift,
        concat('leave at door ', hash(range, 8) % 1000) as note
    from range({}, {})"""


def run(folder: Path) -> Iterator[Figure]:
    sys.path.append(str(ROOT / "tests/python"))
    from engines import postgres

    file, project = _orders(folder / "orders.csv", 0, ROWS), folder / "project"
    filemart(project, "init", ".", "--areas", "none")
    filemart(project, "add", "orders", _orders(folder / "a.csv", 0, 5000), "--key", "order_id")

    def landed(name: str) -> Path:
        home = Path(shutil.copytree(project, folder / name))
        os.utime(shutil.copy(file, home / "landing/orders"), (0, 0))
        return home

    def on(database, home: Path, *arguments: str) -> Measured:
        command = (sys.executable, "-m", "filemart", *arguments)
        database.rows("checkpoint")  # so that no command pays for the writes of the one before
        return measure(*command, cwd=home, env={"FILEMART_HOME": ".", **database.env})

    with postgres.running(fsync="on") as server:
        peers = {}
        for file_format in ("parquet", "csv"):
            with server.new_database() as database:
                name = database.name
                database.rows(f"alter role {name} password '{name}'")  # dlt garbles the usual one
                url = f"postgresql://{name}:{name}@127.0.0.1:{server.port}/{name}"
                scratch = folder / file_format
                peers[file_format] = peer("dlt_postgres", file, url, file_format, cwd=scratch)
                assert database.rows("select count(*) from raw.orders") == [(ROWS,)]
        fastest = min(peers, key=peers.__getitem__)
        dlt = f"dlt, by {fastest}", peers[fastest]

        run_there = ("run", "--target", "postgres")
        with server.new_database() as database:
            # With one small view to build, a run only loads the file and copies it in.
            ours = on(database, landed("loaded"), *run_there, "--select", "stg_lake__reads")
            assert database.rows("select count(*) from raw.orders") == [(ROWS,)]
            yield Figure(f"Load {ROWS:,} rows into `raw`", ours, *dlt)

        with server.new_database() as database:
            first = on(database, home := landed("built"), *run_there)
            yield Figure("`run`, which also merges, tests and publishes them", first, *dlt)
            os.utime(_orders(home / "landing/orders/more.csv", ROWS - 500, ROWS + 500), (0, 0))
            ours = on(database, home, *run_there)
            assert database.rows("select count(*) from fct_orders") == [(ROWS + 500,)]
            yield Figure("`run`, 1,000 more rows", ours, "The first run", first)

        with server.new_database() as database:
            ours = on(database, home, "publish", "--to", "postgres")
            yield Figure("`publish` them, with a primary key", ours, *dlt)


def _orders(file: Path, first: int, end: int) -> Path:
    duckdb.sql(ORDERS.format(first, end)).write_csv(str(file))
    return file
