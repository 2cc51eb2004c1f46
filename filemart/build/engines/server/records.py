"""The record of builds, which the macro prepare_build() creates."""

from collections.abc import Collection, Iterable, Mapping

from filemart.build.engines.base import RECORDS, Record
from filemart.build.engines.server.dialect import Server
from filemart.build.engines.server.tables import ServerTable

_RECORDS = f"raw.{RECORDS}"
# A build that failed or died leaves these beside a model's table.
_WORK_TABLES = ("__groups", "__dbt_tmp", "__dbt_temp", "__dbt_backup")


def of_nodes(server: Server, relations: Mapping[str, str]) -> dict[str, Record]:
    """What each node was built from, if its relation is still the one that was built."""
    if not server.object_id(_RECORDS):
        return {}
    present = server.execute(
        f"select node_id, {server.id_of('relation')} "
        f"from {_values(server, relations.items())} as nodes (node_id, relation)"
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
    present = ", ".join(map(server.literal, relations))
    server.execute(f"update {_RECORDS} set logic = '' where node_id not in ({present})")
    if logic:
        built = _values(server, ((id, each, relations[id]) for id, each in logic.items()))
        server.execute(
            f"update {_RECORDS} set logic = built.new_logic, commit_id = {commit_id}, "
            f"table_id = {server.id_of('built.relation')} "
            f"from {built} as built (id, new_logic, relation) where node_id = built.id"
        )


def drop_tables_of_other_models(
    server: Server, in_use: Collection[str], schemas: Collection[str]
) -> None:
    """Each that is still the very table that was built, and is none of these relations.

    Plain dbt and a run that died noted no table, so theirs go by name, in filemart's own schemas.
    """
    if not server.object_id(_RECORDS):
        return
    kept = {server.object_id(relation) for relation in in_use}
    built = {
        (node.split(".", 2)[2].lower(), table_id)
        for node, table_id in server.execute(f"select node_id, table_id from {_RECORDS}")
        if node.startswith("model.")
    }
    for table_id, schema, name in server.execute(server.all_tables):
        by_name = schema in schemas and (
            (name.lower(), None) in built or name.endswith(_WORK_TABLES)
        )
        if table_id not in kept and (by_name or (name.lower(), table_id) in built):
            # A table that is only emptied keeps its id, and must not pass for one that was built.
            server.execute(f"update {_RECORDS} set logic = '' where table_id = {table_id}")
            server.drop(ServerTable(schema, name))


def last_build(server: Server, relation: str) -> str | None:
    """Changes with a mart's rows, as a run makes even a view anew. A snapshot has none."""
    found = server.execute(
        f"select build_id from {_RECORDS} where table_id = {server.id_of('?')}", relation
    )
    return found[0][0] if found else None


def _values(server: Server, rows: Iterable[Iterable[str]]) -> str:
    listed = (f"({', '.join(map(server.literal, row))})" for row in rows)
    return f"(values {', '.join(listed)})"
