"""Give a served table its next rows. Call these in a transaction.

The table itself stays, and with it whatever readers have put on it: views, grants, indexes and
policies. They read its former rows until the commit, and wait only if its columns change.
"""

from filemart.build.engines.postgres import types
from filemart.build.engines.server.dialect import Server
from filemart.build.engines.server.tables import MartChange, ServerTable
from filemart.database import identifier
from loaders.errors import FilemartError

_INCOMING = "pg_temp.filemart_incoming"


def columns_of(server: Server, relation: ServerTable | str) -> dict[str, str]:
    query = """select attname, format_type(atttypid, atttypmod) from pg_attribute
        where attrelid = to_regclass(?) and attnum > 0 and not attisdropped order by attnum"""
    return dict(server.execute(query, str(relation)))


def alterations(server: Server, table: ServerTable) -> list[str]:
    """The clauses that give the table on the server these columns, and rid it of another key."""
    has, wanted = columns_of(server, table), types.column_types(table)
    found = []
    if (key := _key_of(server, table)) and key[1] != list(map(types.cut, table.primary_key)):
        found.append(f"drop constraint {identifier(key[0])}")
        found += [f"alter {identifier(name)} drop not null" for name in key[1] if name in wanted]
    found += [f"drop {identifier(name)}" for name in has if name not in wanted]
    for name, kind in wanted.items():
        if name not in has:
            found.append(f"add {identifier(name)} {kind}")
        elif has[name] != kind:
            found.append(f"alter {identifier(name)} type {kind} using null")
    return found


def refill(server: Server, change: MartChange) -> None:
    table, altered = change.table, alterations(server, change.table)
    has_key = _key_of(server, table) is not None
    if change.changed and not altered:
        server.execute(f"delete from {table} where {change.changed}")
        _insert(server, table, f"select * from ({change.rows}) as rows where {change.changed}")
        return
    if has_key and not altered:
        _write_differences(server, change)
    else:
        server.execute(f"delete from {table}")
        for clause in altered:
            server.execute(f"alter table {table} {clause}")
        _add_rows(server, change, str(table))
    if table.primary_key and not _key_of(server, table):  # an index is built sooner in one go
        key = ", ".join(map(identifier, table.primary_key))
        server.execute(f"alter table {table} add primary key ({key})")
    renew_statistics(server, table)


def renew_statistics(server: Server, table: ServerTable) -> None:
    """They hold values of the rows, and the server keeps them if it finds no rows to look at."""
    is_empty = not server.execute(f"select 1 from {table} limit 1")
    known = "select 1 from pg_stats where schemaname = ? and tablename = ? limit 1"
    if not (is_empty and server.execute(known, table.schema, table.name)):
        server.execute(f"analyze {table}")
        return
    zeros = (
        "'epoch'" if kind.startswith(("date", "timestamp")) else
        "'00:00'" if kind.startswith("time") else
        "null" if kind.endswith(("[]", "uuid")) else "'0'"
        for kind in columns_of(server, table).values()
    )  # fmt: skip
    server.execute(
        f"insert into {table} values ({', '.join(zeros)}); analyze {table}; delete from {table}"
    )


def _write_differences(server: Server, change: MartChange) -> None:
    """Reading a row costs a tenth of writing it, and leaves nothing for vacuum."""
    table, rows = change.table, f"({change.rows})"
    if not isinstance(change.rows, str):
        server.execute(f"create temporary table {_INCOMING} (like {table})")
        _add_rows(server, change, _INCOMING)
        server.execute(f"analyze {_INCOMING}")
        rows = f"(select {table.column_list} from {_INCOMING})"
    new_rows = f"{rows} as new_rows ({table.column_list})"
    is_same = " and ".join(
        f"new_rows.{identifier(name)} "
        f"{'=' if name in table.primary_key else 'is not distinct from'} "
        f"old_rows.{identifier(name)}"
        for name in table.columns.names
    )
    old_rows = f"{table} as old_rows"
    server.execute(
        f"delete from {old_rows} where not exists (select from {new_rows} where {is_same})"
    )
    lacking = f"select * from {new_rows} where not exists (select from {old_rows} where {is_same})"
    _insert(server, table, lacking)
    counts = f"select (select count(*) from {table}) = (select count(*) from {new_rows})"
    if server.execute(counts) != [(True,)]:
        raise FilemartError(
            f"{table.name} has a duplicate key, so nothing was replaced. Mend the model, or take "
            "the test of its key away."
        )
    server.execute(f"drop table if exists {_INCOMING}")


def _add_rows(server: Server, change: MartChange, into: str) -> None:
    columns = change.table.column_list
    if isinstance(change.rows, str):
        server.execute(f"insert into {into} ({columns}) {change.rows}")
    else:
        server.fill(f"{into} ({columns})", change.table, change.rows())


def _insert(server: Server, table: ServerTable, query: str) -> None:
    server.execute(f"insert into {table} ({table.column_list}) {query}")


def _key_of(server: Server, table: ServerTable) -> tuple[str, list[str]] | None:
    """The name of its primary key, and the columns."""
    found = server.execute(
        """select conname, array(
            select cast(attname as text) from pg_attribute
            where attrelid = conrelid and attnum = any(conkey)
            order by array_position(conkey, attnum)
        ) from pg_constraint where conrelid = to_regclass(?) and contype = 'p'""",
        str(table),
    )
    return (found[0][0], found[0][1]) if found else None
