"""dbt reads only plain CSV. Seeds that were saved another way reach it as tidy copies."""

import csv
import io
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import yaml

from filemart.workspace import Workspace
from loaders.errors import BadFileError, FilemartError
from loaders.formats import seed
from loaders.records import InputFile


def tidy_seeds(workspace: Workspace, copy: Path) -> Path | None:
    """This folder, filled with copies for dbt, or None if it can read the seeds as they are."""
    seeds = workspace.project / "seeds"
    tidied = {path: _tidy(path, columns) for path, columns in _declared(seeds)}
    if all(_as_dbt_reads(path) == table for path, table in tidied.items()):
        return None
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(seeds, copy, copy_function=shutil.copyfile)
    for path, table in tidied.items():
        with (copy / path.relative_to(seeds)).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
    return copy


def _declared(seeds: Path) -> Iterator[tuple[Path, list[str]]]:
    """Seeds that declare their column_types, by which their header is found."""
    paths = {path.stem: path for path in seeds.rglob("*.csv")}
    for described in seeds.rglob("*.yml"):
        # What is wrong with such a file, dbt says better.
        with suppress(yaml.YAMLError, AttributeError, KeyError, TypeError):
            for entry in yaml.safe_load(described.read_bytes())["seeds"]:
                config = entry.get("config", {})
                if (
                    entry["name"] in paths
                    and "column_types" in config
                    and "delimiter" not in config
                ):
                    yield paths[entry["name"]], list(config["column_types"])


def _tidy(path: Path, columns: list[str]) -> list[list[str]]:
    try:
        header, rows = seed.read(InputFile(path.name, path.read_bytes()), columns)
    except BadFileError as error:
        raise FilemartError(f"seeds/{path.name}: {error}") from error
    if bad := next((row for row in rows if row.problem), None):
        raise FilemartError(f"seeds/{path.name}, line {bad.line_number}: {bad.problem}.")
    header += [name for name in columns if name not in header]
    return [header, *([row.cells.get(name, "") for name in header] for row in rows)]


def _as_dbt_reads(path: Path) -> list[list[str]]:
    return list(csv.reader(io.StringIO(path.read_bytes().decode(errors="replace"), newline="")))
