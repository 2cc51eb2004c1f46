"""Copy the published marts to a server, for those who compute elsewhere and serve from there."""

from collections.abc import Sequence

from filemart.build.dbt_runner import Dbt
from filemart.build.engines import Mart
from filemart.build.graph import Graph
from filemart.database import chosen_marts, open_published, table_names
from filemart.lake.notes import Note
from filemart.lake.opening import open_ledger
from filemart.workspace import Workspace
from loaders.hashing import short_hash


def publish_marts(
    workspace: Workspace, kind: str, names: Sequence[str]
) -> tuple[list[str], str, list[str]]:
    """Publish these marts, or all. Returns their names, where they went, and what was dropped."""
    from filemart.build.engines.server import server_class, serving

    server = server_class(kind)()
    # One open file is one build, whatever is published meanwhile.
    with open_published(workspace) as db:
        published = table_names(db)
        chosen = chosen_marts(published, names or published)
        # DuckDB keeps neither the length of a varchar nor a key, so those come from the YAML.
        declared = {
            mart.name: mart for mart in Graph(workspace, Dbt(workspace).parse()).marts.values()
        }
        marts = [declared.get(name, Mart(name, name, {}, ())) for name in chosen]
        # A mart that failed may be missing from the file. It stays, unless it may hold purged rows.
        ledger = open_ledger(workspace)
        kept = published if ledger.last_purge else [*published, *declared]
        place, purge = f"{server}, schema {server.served_schema}", ledger.last_purge
        # Only the first to follow a purge has the server write its files anew.
        noted = Note(workspace, f"served/{short_hash(place)}")
        after_purge = purge != noted.read(0)
        said = serving.publish(server, serving.lake_id(ledger), marts, db, kept, after_purge)
        if not names:
            noted.write(purge)
        return chosen, place, said
