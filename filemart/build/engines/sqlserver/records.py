"""The record of builds, which macros/filemart/builds/build_records.sql keeps."""

from collections.abc import Collection, Mapping

from filemart.build.engines.base import RECORDS
from filemart.build.engines.sqlserver.connection import Server
from filemart.build.engines.sqlserver.tables import object_id, text_literal
from filemart.database import identifier

_RECORDS = f"raw.{RECORDS}"


def of_nodes(server: Server, relations: Mapping[str, str]) -> dict[str, str]:
    """What each node was built from, if its relation is still the one that was built."""
    if not object_id(server, _RECORDS):
        return {}
    rows = ", ".join(f"({text_literal(n)}, {text_literal(r)})" for n, r in relations.items())
    present = server.execute(
        f"select node_id, object_id(relation) from (values {rows}) as nodes (node_id, relation)"
    )
    found = server.execute(f"select node_id, table_id, logic, commit_id from {_RECORDS}")
    return {
        node: f"{logic} {commit_id or ''}"
        for node, table_id, logic, commit_id in found
        if (node, table_id) in present
    }


def drop_tables_of_other_models(server: Server, in_use: Collection[str]) -> None:
    """Each that is still the very table that was built, and is none of these relations."""
    if not object_id(server, _RECORDS):
        return
    kept = {object_id(server, relation) for relation in in_use}
    for node, table_id, schema, name in server.execute(
        "select node_id, table_id, schema_name(schema_id), name "
        f"from {_RECORDS} inner join sys.tables on table_id = object_id"
    ):
        kind, _, model = node.split(".", 2)
        if kind == "model" and model.lower() == name.lower() and table_id not in kept:
            server.execute(f"drop table {identifier(schema)}.{identifier(name)}")


def last_build(server: Server, relation: str) -> str | None:
    """Changes whenever dbt writes to a table. A view or a snapshot has none."""
    found = server.execute(
        f"select build_id from {_RECORDS} where table_id = object_id(?, 'U')", relation
    )
    return found[0][0] if found else None
