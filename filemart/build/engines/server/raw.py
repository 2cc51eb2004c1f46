"""Copy the lake into the schema `raw`, each commit exactly once.

A table's new rows and the id of the last commit that it holds change in one transaction. So
whatever interrupts a copy, the next one finds each table at some whole commit and goes on.
"""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from filemart.build.engines.base import LEDGER_TABLE
from filemart.build.engines.parts import as_declared
from filemart.build.engines.server.connection import ROWS_PER_BATCH
from filemart.build.engines.server.dialect import Server
from filemart.build.engines.server.tables import ServerTable
from filemart.lake.entries import ENTRY_SCHEMA
from filemart.lake.ledger import Ledger
from loaders.errors import FilemartError
from loaders.hashing import short_hash

# Every model joins on it, and SQL Server joins unlimited text slowly.
READ_ID_LENGTH = {"read_id": 64}

COPIED = ServerTable(
    "raw",
    "filemart_copied",
    pa.schema({"table_name": pa.string(), "shape": pa.string(), "commit_id": pa.int64()}),
    {"table_name": 128, "shape": 64},
    primary_key=("table_name",),
)


def copy_lake(server: Server, ledger: Ledger) -> None:
    server.retrying(partial(_prepare, server, ledger))
    schemas = {
        name: table.schema
        for name, table in ledger.workspace.raw_tables.items()
        if name != LEDGER_TABLE
    }
    # The ledger goes last: a row counts only once the ledger names it.
    for name, columns in [*schemas.items(), (LEDGER_TABLE, ENTRY_SCHEMA)]:
        table = ServerTable("raw", name, columns, READ_ID_LENGTH)
        server.retrying(partial(_catch_up, server, ledger, table))


def drop_former_tables(server: Server, ledger: Ledger) -> None:
    """Those of sources that are gone, which no copy renews. The lake still has their rows."""
    if not server.exists(COPIED):
        return
    for (name,) in server.execute(f"select table_name from {COPIED}"):
        if name not in (*ledger.workspace.raw_tables, LEDGER_TABLE):
            if server.object_id(table := ServerTable("raw", name)) and server.is_marked(table):
                server.drop(table)
            server.execute(f"delete from {COPIED} where table_name = ?", name)


def _prepare(server: Server, ledger: Ledger) -> None:
    if not server.exists(COPIED):
        server.create(COPIED)
    ledger.refresh()  # another machine may have copied later commits while we waited for the lock
    copied = {commit_id for (commit_id,) in server.execute(f"select commit_id from {COPIED}")}
    if copied - {0} - ledger.ever("commit_id", commit_id=copied):
        raise FilemartError(
            f"{server} holds another lake than {ledger.storage.url('lake')}. Choose another "
            f"database or, to replace its rows and marts, run `drop table raw.{COPIED.name}` there."
        )


def _catch_up(server: Server, ledger: Ledger, table: ServerTable) -> None:
    shape = short_hash(server.definition(table), 64)
    was_there = server.exists(table)
    copied = server.execute(
        f"select commit_id from {COPIED} where table_name = ? and shape = ?", table.name, shape
    )
    commit_id = copied[0][0] if was_there and copied else None
    position = max(ledger.ever("ledger_position", commit_id=[commit_id or 0]), default=0)
    # A table starts again if it is new, lost or declared differently, or rows have left the lake.
    anew = commit_id is None or ledger.last_drop > position
    if anew:
        position = 0
    elif commit_id == ledger.last_commit_id:
        return

    with server.adding(table, _rows_after(ledger, position, table), anew):
        server.execute(f"delete from {COPIED} where table_name = ?", table.name)
        server.execute(
            f"insert into {COPIED} values (?, ?, ?)", table.name, shape, ledger.last_commit_id
        )


def _rows_after(ledger: Ledger, position: int, table: ServerTable) -> Iterator[pa.RecordBatch]:
    if table.name == LEDGER_TABLE:
        entries = ledger.select(ledger_position=ledger.positions_after(position))
        yield from entries.combine_chunks().to_batches(ROWS_PER_BATCH)
        return
    # A withdrawal names an old reading, and a merged part holds old rows beside new ones.
    read_ids, positions = ledger.select("read_id", "ledger_position").columns
    is_copied = pc.is_in(read_ids, read_ids.filter(pc.less_equal(positions, position)).unique())
    wanted = read_ids.filter(pc.invert(is_copied)).unique()
    declared = ledger.workspace.raw_tables[table.name]
    for part in ledger.parts.values():
        if part.table == table.name and part.ledger_position > position:
            with ledger.storage.open(part.key) as file:
                for batch in pq.ParquetFile(file).iter_batches(ROWS_PER_BATCH):
                    rows = pa.table(batch.filter(pc.is_in(batch["read_id"], wanted)))
                    yield from as_declared(rows, declared).to_batches()
