"""The record of builds, which the macro prepare_build() creates."""

from collections.abc import Collection, Mapping

from filemart.build.engines.base import RECORDS, Record
from filemart.build.engines.sqlserver.connection import Server
from filemart.build.engines.sqlserver.tables import COLLATION, object_id, text_literal
from filemart.database import identifier

_RECORDS = f"raw.{RECORDS}"


def of_nodes(server: Server, relations: Mapping[str, str]) -> dict[str, Record]:
    """What each node was built from, if its relation is still the one that was built."""
    if not object_id(server, _RECORDS):
        return {}
    rows = ", ".join(f"({text_literal(n)}, {text_literal(r)})" for n, r in relations.items())
    present = server.execute(
        f"select node_id, object_id(relation) from (values {rows}) as nodes (node_id, relation)"
    )
    found = server.execute(f"select node_id, table_id, logic, commit_id, build_id from {_RECORDS}")
    return {
        node: Record(*record)
        for node, table_id, *record in found
        if table_id and (node, table_id) in present
    }


def keep(
    server: Server, relations: Mapping[str, str], logic: Mapping[str, str], commit_id: int
) -> None:
    """One statement at a time will do, since a record that is left behind only costs a rebuild."""
    present = ", ".join(map(text_literal, relations))
    server.execute(f"update {_RECORDS} set logic = '' where node_id not in ({present})")
    if logic:
        cells = (map(text_literal, (id, each, relations[id])) for id, each in logic.items())
        rows = ", ".join(f"({', '.join(each)})" for each in cells)
        server.execute(
            f"update records set logic = built.new_logic, commit_id = {commit_id}, "
            f"table_id = object_id(built.relation) from {_RECORDS} as records "
            f"inner join (values {rows}) as built (id, new_logic, relation) "
            f"on records.node_id = built.id collate {COLLATION}"
        )


def drop_tables_of_other_models(
    server: Server, in_use: Collection[str], schemas: Collection[str]
) -> None:
    """Each that is still the very table that was built, and is none of these relations.

    Plain dbt and a run that died noted no table, so theirs go by name, in filemart's own schemas.
    """
    if not object_id(server, _RECORDS):
        return
    kept = {object_id(server, relation) for relation in in_use}
    built = {
        (node.split(".", 2)[2].lower(), table_id)
        for node, table_id in server.execute(f"select node_id, table_id from {_RECORDS}")
        if node.startswith("model.")
    }
    for table_id, schema, name in server.execute(
        "select object_id, schema_name(schema_id), name from sys.tables"
    ):
        by_name = schema in schemas and (name.lower(), None) in built
        if table_id not in kept and (by_name or (name.lower(), table_id) in built):
            server.execute(f"drop table {identifier(schema)}.{identifier(name)}")


def last_build(server: Server, relation: str) -> str | None:
    """Changes whenever dbt writes to a table. A view or a snapshot has none."""
    found = server.execute(
        f"select build_id from {_RECORDS} where table_id = object_id(?, 'U')", relation
    )
    return found[0][0] if found else None
