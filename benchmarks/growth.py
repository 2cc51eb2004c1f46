"""A million loads, against a home that has had ten."""

import os
import secrets
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.measure import Figure, Measured, filemart, typical
from filemart.lake import commits
from filemart.lake.commits import COPIES, Commit
from filemart.lake.entries import ENTRY_SCHEMA
from filemart.lake.ledger import CHECKPOINT_EVERY, Ledger
from filemart.lake.storage import LocalStorage
from filemart.workspace import Workspace

LOADS = 1_000_000
PER_COMMIT = 1000


def run(folder: Path) -> Iterator[Figure]:
    small, large = folder / "small", folder / "large"
    for home in (small, large):
        filemart(home, "init", ".", "--areas", "flights")
        for _ in range(10):
            _drop(home)
        filemart(home, "load")
    _grow(large)
    # So that not every entry is its load's newest, which would spare a copy.
    filemart(large, "withdraw", next(large.glob("archive/flights/*/*")).name)
    for what, work in ("`status`", _status), ("`load` one file", _load_one):
        many, few = (typical(work(home) for _ in range(3)) for home in (large, small))
        yield Figure(f"{what}, with {LOADS:,} loads", many, "With ten", few)


def _status(home: Path) -> Measured:
    return filemart(home, "status")


def _load_one(home: Path) -> Measured:
    _drop(home)
    return filemart(home, "load")


def _drop(home: Path) -> None:
    name = secrets.token_hex(8)
    path = home / "landing" / "flights" / f"{name}.csv"
    path.write_text(f"FL_DATE,CARRIER,TAIL_NUM,ORIGIN,ARR_DELAY\n2024-01-01,AA,{name},OMA,3\n")
    os.utime(path, (0, 0))  # so that load need not wait for it


def _grow(home: Path) -> None:
    """Commit entries like the first, each with a name, a hash and ids of its own, and no rows.

    It ends with as many commits after the last checkpoint as there are on average.
    """
    ledger = Ledger(Workspace.here(), LocalStorage(home))
    db = duckdb.connect().register("first", ledger.select(load_id=[1]))
    last_load, position = ledger.last_load_id, ledger.position
    sizes = [PER_COMMIT] * (LOADS // PER_COMMIT) + [1] * (CHECKPOINT_EVERY // 2)
    for size in sizes:
        position += 1
        entries = db.sql(f"""
            select first.* replace (
                n as load_id, {position} as ledger_position, {secrets.randbits(62)} as commit_id,
                name as file_name, digest || '/flights' as file_key, digest[-12:] as read_id,
                concat_ws('/', 'flights', digest[:16], name) as original_path,
                concat('landing/flights/', name, '@', n * 7, '-90-', ns, '-', ns + n) as drop_id,
                loaded_at + to_seconds(n) as loaded_at
            )
            from first, (
                select n, sha256(n::text) as digest, 'device-' || n || '.csv' as name,
                    1700000000000000000 + n * 1000000000 + (hash(n) % 1000000000)::bigint as ns
                from range({last_load + 1}, {last_load + 1 + size}) as numbers (n)
            )
            order by n""").to_arrow_table()
        last_load += size
        content = commits.encode(Commit(position, entries.cast(ENTRY_SCHEMA), [], {}))
        for key in commits.key_of(position), commits.key_of(position, COPIES):
            ledger.storage.put(key, content)
        ledger.refresh()
        ledger.checkpoint()
