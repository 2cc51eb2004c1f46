"""The areas and their raw tables, read from the same sources YAML that dbt reads."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

import yaml

from loaders.doubts import Doubt
from loaders.errors import FilemartError, SourceConfigError
from loaders.project import loaders_project
from loaders.records import RawTable
from loaders.settings import Column, SourceSpec
from loaders.sources import digest
from loaders.sources.parsing import YamlEntry, entries, raw_table, with_meta

ANY_TABLE = "loaders.tables"  # the loader that needs no Python
# filemart writes the tables of these itself, so they have no loader.
OWN_SOURCES = ("lake", "loaders")
_READ_BY_MACROS = ("row_key", "row_parent", "row_values")  # in corrections_among.sql


@dataclass(frozen=True)
class Source:
    loader: str | None  # the module that reads the area's files; filemart's own tables have none
    path: Path  # its first sources file
    spec: SourceSpec  # the settings that stand under the source itself, which its tables inherit
    tables: dict[str, RawTable] = field(default_factory=dict)

    @property
    def inboxes(self) -> tuple[str, ...]:
        return self.spec.inbox

    @property
    def records(self) -> RawTable:
        """Its first table. Those of a drafted source's lists follow it."""
        return next(iter(self.tables.values()))

    @property
    def is_shipped(self) -> bool:
        return not self.loader or self.loader.startswith("loaders.areas.")

    @cached_property
    def versions(self) -> dict[str, str]:
        """A digest of what decides a file's rows, as the ledger keeps it with each load."""
        if self.loader != ANY_TABLE:
            return {}
        return {"declared": digest.digest(self.spec.encoding, self.tables.values())}

    def unknown_settings(self) -> Iterator[tuple[str, str]]:
        """The keys in its meta that nothing reads, each after the table or column that has it."""
        owners: dict[str, SourceSpec | Column] = {"the source": self.spec}
        for name, table in self.tables.items():
            owners[f"the table {name}"] = table.spec
            owners |= {f"the column {name}.{each.name}": each for each in table.columns}
        for owner, spec in owners.items():
            yield from ((owner, str(key)) for key in spec.extra if key not in _READ_BY_MACROS)

    def explain(self, doubt: Doubt) -> str:
        """The doubt, with the file to edit and the command that then reads held files again."""
        command = "run" if self.loader == ANY_TABLE else "reload --quarantined"
        return doubt.in_yaml(self.path.name, f"filemart {command}")


def source(area: str, table: str) -> RawTable:
    declared = sources(loaders_project())
    try:
        return declared[area].tables[table]
    except KeyError:
        known = ", ".join(f"{name}.{each}" for name, own in declared.items() for each in own.tables)
        raise FilemartError(
            f"A loader asks for the source {area}.{table}, which is not declared. "
            f"The sources are {known}."
        ) from None


@cache
def sources(project: Path) -> dict[str, Source]:
    found: dict[str, Source] = {}
    for path in sorted(project.glob("models/**/*sources.yml")):
        read_into(found, path, path.read_bytes())
    if "lake" not in found:
        raise FilemartError(
            f"{project} is a dbt project, but not filemart's. Run this from another folder, "
            "or make a project with `filemart init DIR`."
        )
    return found


def read_into(found: dict[str, Source], path: Path, content: bytes) -> None:
    """Add the sources of one file."""
    try:
        declared = yaml.load(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}
        for entry in entries(declared.get("sources"), "source", "the file"):
            _add(found, path, entry)
    except yaml.MarkedYAMLError as error:  # its own message quotes the line, secrets and all
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise FilemartError(f"{path}: on line {line}, {error.problem}.") from None
    except (SourceConfigError, yaml.YAMLError) as error:
        raise FilemartError(f"{path}: {' '.join(str(error).split())}") from error
    except (AttributeError, TypeError) as error:
        raise FilemartError(f"{path}: an entry is not of the right form ({error}).") from error


def _add(found: dict[str, Source], path: Path, entry: YamlEntry) -> None:
    name = entry["name"]
    if entry.get("schema") != "raw":
        if str(entry.get("loader")).startswith("loaders."):
            raise SourceConfigError(
                f"{name} has one of filemart's loaders, so it needs `schema: raw`."
            )
        return
    # As in dbt, one source may be spread over several files.
    own = found[name] = _source(entry, path, found.get(name))
    is_read_again = own.loader == ANY_TABLE
    for table in entries(entry.get("tables"), "table", name):
        declared = raw_table(table, own.spec, is_read_again)
        own.tables[table["name"]] = _unshared(declared, found)
    (first, records), *others = own.tables.items()
    lists = tuple(each for _, each in others if each.spec.list_path)
    if is_read_again and len(lists) < len(others):
        raise SourceConfigError(f"each table of {name} after its first needs `list:` in its meta.")
    if lists and records.spec.unpivot:
        raise SourceConfigError(
            f"{name} is unpivoted, so it can have no lists. Leave them out with `ignore`."
        )
    own.tables[first] = replace(records, lists=lists)


def _source(entry: YamlEntry, path: Path, earlier: Source | None) -> Source:
    name = entry["name"]
    loader = (earlier and earlier.loader) or entry.get("loader")
    if not loader and name not in OWN_SOURCES:
        raise SourceConfigError(
            f"{name} has no loader. Add `loader: {ANY_TABLE}`, or a Python module."
        )
    spec = with_meta(earlier.spec if earlier else SourceSpec(), entry, "source")
    if not earlier:
        return Source(loader, path, spec)
    inbox = tuple(dict.fromkeys((*earlier.inboxes, *spec.inbox)))
    return replace(earlier, spec=replace(spec, inbox=inbox))


def _unshared(table: RawTable, found: dict[str, Source]) -> RawTable:
    """Two tables of one name would mix their rows in the lake."""
    for area, other in found.items():
        if any(each.name.lower() == table.name.lower() for each in other.tables.values()):
            raise SourceConfigError(
                f"two tables, one of them in {area}, have the identifier {table.name}. "
                "Give each its own."
            )
    return table
