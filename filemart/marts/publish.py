"""Copy the published marts to SQL Server, for those who compute elsewhere and serve from there."""

from collections.abc import Sequence

from filemart.build.dbt_runner import Dbt
from filemart.build.graph import Graph
from filemart.database import chosen_marts, open_published
from filemart.engines import Mart


def publish(names: Sequence[str]) -> tuple[list[str], str]:
    """Publish these marts, or all of them. Returns their names and where they went."""
    from filemart.engines import sqlserver

    # One open file is one build, whatever is published meanwhile.
    with open_published() as db:
        published = [name for (name,) in db.sql("show tables").fetchall()]
        chosen = chosen_marts(published, names or published)
        # DuckDB keeps neither the length of a varchar nor a key, so those come from the YAML.
        declared = {mart.name: mart for mart in Graph(Dbt().parse()).marts.values()}
        marts = [declared.get(name, Mart(name, name, {}, ())) for name in chosen]
        return chosen, sqlserver.publish(marts, db)
