"""The areas and their raw tables, read from the same sources YAML that dbt reads."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import yaml

from loaders.errors import FilemartError
from loaders.project import project_dir
from loaders.records import ARROW_TYPES, Column, Need, RawTable


@dataclass(frozen=True)
class Source:
    loader: str | None  # the module that reads the area's files; the lake's own tables have none
    tables: dict[str, RawTable]


def source(area: str, table: str) -> RawTable:
    return sources()[area].tables[table]


def raw_tables() -> dict[str, RawTable]:
    """Every table of the schema `raw`, by its name there."""
    return {table.name: table for each in sources().values() for table in each.tables.values()}


@cache
def sources() -> dict[str, Source]:
    found: dict[str, Source] = {}
    for path in sorted(project_dir().glob("models/**/*sources.yml")):
        try:
            declared = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
            for entry in declared["sources"]:
                if entry.get("schema") == "raw":
                    # As in dbt, one source may be spread over several files.
                    own = found.setdefault(entry["name"], Source(entry.get("loader"), {}))
                    own.tables.update({table["name"]: _table(table) for table in entry["tables"]})
        except KeyError as error:
            raise FilemartError(f"{path}: an entry lacks its {error}.") from error
        except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
            raise FilemartError(f"{path}: {error}") from error
    if "lake" not in found:
        raise FilemartError(
            f"{project_dir()} is a dbt project, but not filemart's. Run this from another folder, "
            "or make a project with `filemart init DIR`."
        )
    return found


def _meta(entry: dict[str, Any]) -> dict[str, Any]:
    return dict(entry.get("config", {}).get("meta", {}))


def _table(entry: dict[str, Any]) -> RawTable:
    own = [each for each in entry["columns"] if each["name"] not in ("read_id", "line_number")]
    needs = [
        Need(need["what"], tuple(need["columns"]), need.get("advice", ""))
        for need in _meta(entry).get("needs", [])
    ]
    return RawTable(entry.get("identifier", entry["name"]), tuple(map(_column, own)), tuple(needs))


def _column(entry: dict[str, Any]) -> Column:
    if entry["data_type"] not in ARROW_TYPES:
        raise ValueError(
            f"the data_type of {entry['name']} must be one of {', '.join(ARROW_TYPES)}"
        )
    meta = _meta(entry)
    return Column(
        entry["name"],
        entry["data_type"],
        aliases=tuple(meta.get("aliases", [])),
        spelling=meta.get("spelling"),
        parts=tuple(map(tuple, meta.get("parts", []))),
    )
