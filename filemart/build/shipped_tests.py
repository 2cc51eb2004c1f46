"""The unit tests that a first build can do without. They are a third of a small one's time."""

from filemart.build.graph import Graph
from filemart.project import stamp
from filemart.project.files import files_under


def passed_as_shipped(graph: Graph) -> set[str]:
    """They read no data, so on DuckDB they pass until some SQL or YAML of the release changes."""
    root = graph.workspace.dbt_root
    if graph.manifest.metadata.adapter_type != "duckdb" or not (root / stamp.STAMP).exists():
        return set()
    shipped = stamp.read(root)
    # A macro that is added can take the place of one of dbt's.
    macros = (path.relative_to(root).as_posix() for path in files_under(root, ["macros"]))
    for name in {*shipped, *macros}:
        path = root / name
        if name.endswith((".sql", ".yml")) and not (
            path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == shipped.get(name)
        ):
            return set()
    return {
        id
        for id, node in graph.nodes.items()
        if node.resource_type == "unit_test"
        and node.package_name == graph.manifest.metadata.project_name
        and node.original_file_path.replace("\\", "/") in shipped
    }
