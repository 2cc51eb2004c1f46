"""The marks and grants of tables on SQL Server."""

from typing import Any

from filemart.build.engines.server.connection import Connection
from filemart.build.engines.server.tables import ServerTable
from filemart.database import identifier, literal

INCOMING_SCHEMA = "filemart_incoming"
# Extended properties. A served table's version names its lake, a digest and its mart.
MARK, VERSION = "filemart", "filemart_version"

_PROPERTIES = "sys.extended_properties where class = 1 and minor_id = 0 and name = ?"


def text_literal(text: str) -> str:
    return f"N{literal(text)}"


def create_schema(server: Connection, name: str) -> None:
    if server.execute("select schema_id(?)", name) == [(None,)]:
        server.execute(f"create schema {identifier(name)}")


def add_property(server: Connection, table: ServerTable, name: str, value: str) -> None:
    server.execute(
        f"exec sp_addextendedproperty {text_literal(name)}, {text_literal(value)}, "
        f"'SCHEMA', {text_literal(table.schema)}, 'TABLE', {text_literal(table.name)}"
    )


def has_property(server: Connection, table: ServerTable, name: str) -> bool:
    query = f"select 1 from {_PROPERTIES} and major_id = object_id(?)"
    return bool(server.execute(query, name, str(table)))


def with_property(server: Connection, schema: str, name: str) -> list[tuple[Any, ...]]:
    """The id and name of each table of the schema that has it, and its value there."""
    return server.execute(
        f"select major_id, object_name(major_id), cast(value as nvarchar(400)) from {_PROPERTIES} "
        "and major_id in (select object_id from sys.tables where schema_id = schema_id(?))",
        name,
        schema,
    )


def permissions(server: Connection, table: ServerTable, new: ServerTable) -> list[str]:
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
