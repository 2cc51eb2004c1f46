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
    try:
        return sources()[area].tables[table]
    except KeyError:
        known = ", ".join(
            f"{name}.{each}" for name, own in sources().items() for each in own.tables
        )
        raise FilemartError(
            f"A loader asks for the source {area}.{table}, which is not declared. "
            f"The sources are {known}."
        ) from None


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
                    for table in entry["tables"]:
                        own.tables[table["name"]] = _unshared(_table(table), found)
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


def _unshared(table: RawTable, found: dict[str, Source]) -> RawTable:
    """Two tables of one name would mix their rows in the lake."""
    for area, other in found.items():
        if any(each.name.lower() == table.name.lower() for each in other.tables.values()):
            raise ValueError(
                f"two tables, one of them in {area}, have the identifier {table.name}. "
                "Give each its own."
            )
    return table


def _names(declared: Any) -> tuple[str, ...]:
    """A list of names, or one with no brackets round it. YAML reads the header 2024 as a number."""
    return tuple(map(str, declared if isinstance(declared, list) else [declared]))


def _meta(entry: dict[str, Any]) -> dict[str, Any]:
    return dict(entry.get("config", {}).get("meta", {}))


def _table(entry: dict[str, Any]) -> RawTable:
    own = [each for each in entry["columns"] if each["name"] not in ("read_id", "line_number")]
    needs = [
        Need(need["what"], _names(need["columns"]), need.get("advice", ""))
        for need in _meta(entry).get("needs", [])
    ]
    names = [each["name"] for each in own]
    if unknown := [name for need in needs for name in need.columns if name not in names]:
        raise ValueError(
            f"{entry['name']} needs {unknown[0]}, which is not among its columns "
            f"({', '.join(names)})."
        )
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
        aliases=_names(meta.get("aliases", [])),
        spelling=meta.get("spelling"),
        parts=tuple(map(tuple, meta.get("parts", []))),
    )
