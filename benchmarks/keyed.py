"""A team's own feed from file to tested mart, beside dlt followed by `dbt build`."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.measure import Figure, Measured, filemart, measure, peer, typical
from benchmarks.modes import FILE_ROWS, write_orders
from benchmarks.peers import PEERS

ROWS = 5_000_000


def run(folder: Path) -> Iterator[Figure]:
    for mode, options in {"merge": ["--key", "order_id"], "append": []}.items():
        home, project = folder / mode, folder / f"peer-{mode}"
        shutil.copytree(PEERS / "dbt_orders", project)
        filemart(home, "init", ".", "--areas", "none")
        write_orders(home / "sample.csv", range(FILE_ROWS))
        filemart(home, "add", "orders", "sample.csv", *options)

        ours, theirs = _deliver(range(ROWS), mode, home, project)
        yield Figure(f"`run` of {ROWS:,} rows: {mode}", ours, "dlt and dbt", theirs)

        # Half of a merged file's rows are stored already.
        step = FILE_ROWS // 2 if mode == "merge" else FILE_ROWS
        ends = [ROWS + turn * step for turn in (1, 2, 3)]
        times = [_deliver(range(end - FILE_ROWS, end), mode, home, project) for end in ends]
        ours, theirs = map(typical, zip(*times, strict=True))
        yield Figure(f"The next file of {FILE_ROWS:,}: {mode}", ours, "dlt and dbt", theirs)
        for database in (home / "published/marts.duckdb", project / "orders.duckdb"):
            with duckdb.connect(database, read_only=True) as db:
                assert db.sql("select count(*) from fct_orders").fetchall() == [(ends[-1],)]


def _deliver(rows: range, mode: str, home: Path, project: Path) -> tuple[Measured, Measured]:
    write_orders(file := home / f"landing/orders/to_{rows.stop}_rows.csv", rows)
    dlt = peer("dlt_orders", file, "orders.duckdb", mode, cwd=project)
    dbt = measure(Path(sys.executable).with_name("dbt"), "build", cwd=project)
    theirs = Measured(dlt.seconds + dbt.seconds, max(dlt.peak_mb, dbt.peak_mb))
    return filemart(home, "run"), theirs
