"""Put marts in the schema that BI tools read: all of them or none."""

import hashlib
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa

from filemart.build.engines import Mart
from filemart.build.engines.sqlserver import tables
from filemart.build.engines.sqlserver.connection import Server
from filemart.build.engines.sqlserver.settings import served_schema
from filemart.build.engines.sqlserver.tables import KEY_BYTES, Table
from filemart.database import identifier
from filemart.lake.ledger import Ledger

# An extended property of a served table: the lake that it came from, a digest, and the mart's name.
_VERSION = "filemart_version"


class Change(NamedTuple):
    table: Table
    version: str
    fill: Callable[[Table], None]  # puts the new rows in an empty table of the same columns


def lake_id(ledger: Ledger) -> int:
    """That of its first commit. Several lakes may publish to one schema."""
    return ledger.commit_id_at(1)


def version_of(lake: int, mart: Mart, rows: object) -> str:
    """Differs whenever the mart's table would, given something that does so with its rows."""
    digest = hashlib.sha256(repr((mart.columns, mart.primary_key, rows)).encode()).hexdigest()
    return f"{lake} {digest[:32]} {mart.name}"


def served_table(mart: Mart, columns: pa.Schema) -> Table:
    """A mart's table: the types that its rows have, with the lengths and key that it declares."""
    columns = tables.storable(columns)
    lengths = {
        name: int(declared[1])
        for name, kind in mart.columns.items()
        if (declared := re.fullmatch(r"varchar\((\d+)\)", kind.lower()))
    }
    key = mart.primary_key if set(mart.primary_key) <= set(columns.names) else ()
    # A key cannot have unlimited text. Several such columns share the limit row by row.
    lengths = {n: KEY_BYTES // 2 for n in key if columns.field(n).type == pa.string()} | lengths
    return Table(served_schema(), mart.name, columns, lengths, key)


def is_served(server: Server, name: str, version: str) -> bool:
    """Whether readers have that version of a mart. Someone else's table of its name is an error."""
    table = _served(name)
    return tables.exists(server, table) and tables.property_of(server, table, _VERSION) == version


def drop_former_marts(server: Server, lake: int, marts: Collection[str]) -> list[str]:
    """Drop what this lake once served and is not among these marts, and say so of each.

    A table that someone has renamed or copied is theirs, though it may carry the property.
    """
    # By ids, since only the server knows whether case matters in a name.
    kept, dropped = {tables.object_id(server, _served(name)) for name in marts}, []
    for table_id, _, version in tables.with_property(server, served_schema(), _VERSION):
        if version.startswith(f"{lake} ") and table_id not in kept:
            name = version.split(" ", 2)[2]
            if tables.object_id(server, _served(name)) == table_id:
                server.execute(f"drop table {_served(name)}")
                dropped.append(f"Dropped {served_schema()}.{name}, which is no longer published.")
    return sorted(dropped)


def drop_marts(server: Server, names: Collection[str]) -> None:
    for table in map(_served, names):
        if tables.exists(server, table):
            server.execute(f"drop table {table}")


def swap_in(server: Server, changes: Sequence[Change]) -> None:
    """Fill a draft of each table, then rename them all at once. Readers wait only for that."""
    _drop_drafts(server)  # of a run that was killed
    try:
        drafts = [_filled_draft(server, change) for change in changes]
        with server.transaction():
            for (table, _, _), draft in zip(changes, drafts, strict=True):
                permissions = _permissions(server, table, table)
                tables.put_in_place(server, draft, table)
                for statement in permissions:
                    server.execute(statement)
    except BaseException:
        with suppress(Exception):  # the link may be what failed
            _drop_drafts(server)
        raise


def _served(name: str) -> Table:
    return Table(served_schema(), name, pa.schema([]))


def _filled_draft(server: Server, change: Change) -> Table:
    draft = tables.new_draft(server, change.table)
    tables.add_property(server, draft, _VERSION, change.version)
    # Who may read the whole schema but this mart must not read its draft.
    for statement in _permissions(server, change.table, draft):
        if statement.startswith("deny"):
            server.execute(statement)
    change.fill(draft)
    return draft


def _drop_drafts(server: Server) -> None:
    for _, name, _ in tables.with_property(server, served_schema(), tables.MARK):
        if name.endswith(tables.DRAFT):
            server.execute(f"drop table {_served(name)}")


def _permissions(server: Server, table: Table, new: Table) -> list[str]:
    """Statements that give a new table the grants and denials of the one it replaces."""
    found = server.execute(
        "select state, permission_name, user_name(grantee_principal_id), "
        "col_name(major_id, minor_id) from sys.database_permissions "
        "where class = 1 and major_id = object_id(?) order by minor_id",
        str(table),
    )
    verbs = {"G": "grant", "W": "grant", "D": "deny", "R": "revoke"}
    return [
        f"{verbs[state.strip()]} {permission} on {new}"
        + (f" ({identifier(column)})" if column else "")
        + f" to {identifier(grantee)}"
        + (" with grant option" if state.strip() == "W" else "")
        for state, permission, grantee, column in found
        if column is None or column in table.columns.names
    ]
