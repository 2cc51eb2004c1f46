"""The board of an added source's mart: source.yml, filled in with the mart's columns."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from math import ceil
from typing import NamedTuple, TypeVar

from jinja2 import Environment, Template

from filemart.build.marts import reports
from filemart.database import identifier, literal
from filemart.lake.entries import Status
from filemart.lake.opening import open_ledger
from filemart.lake.rows import open_rows
from filemart.workspace import Workspace
from loaders.errors import FilemartError
from loaders.records import RawTable

T = TypeVar("T")

FILES_SHOWN, FILES_COMPARED = 60, 20
_MOST_COLUMNS, _COLUMNS_PER_TABLE, _TABLE_WIDTH = 300, 8, 1100
_AMOUNTS_LISTED, _AMOUNTS_PER_TABLE = 12, 4  # by file and by month; the latest file shows them all

_COLUMNS = """select table_name, column_name, data_type from duckdb_columns()
    where not internal order by column_index"""
_NUMBER = re.compile(r"DECIMAL.*|DOUBLE|FLOAT|\w*INT(EGER)?")
# Whole numbers that name something, and so have no total.
_LABEL = re.compile(r"(.*_)?(id|key|no|nr|number|code|zip|year|month|week|day|position|version)")


class Amount(NamedTuple):
    name: str
    format: str


class SourceMart(NamedTuple):
    name: str  # of its board, as in orders or orders/items
    mart: str
    table: RawTable | None  # whose rows it has; a history has none
    columns: dict[str, str]  # with their types
    published: Collection[str]  # every mart, since a project may keep those of the audit private

    @property
    def amounts(self) -> list[Amount]:
        labels = _labels(self.table) if self.table else set()
        return [
            Amount(name, "integer" if "INT" in kind else ",.2f")
            for name, kind in list(self.columns.items())[:_MOST_COLUMNS]
            if _NUMBER.fullmatch(kind) and re.fullmatch(r"\w+", name) and name not in labels
            if not ("INT" in kind and _LABEL.fullmatch(name))
        ]

    def board(self, title: str) -> str:
        places = _in_groups(range(1, min(len(self.columns), _MOST_COLUMNS) + 1), _COLUMNS_PER_TABLE)
        return _template().render(
            title=title,
            area=self.name.partition("/")[0],
            mart=self.mart,
            has_files=bool(self.table) and "load_id" in self.columns,
            published=self.published,
            has_load_id="load_id" in self.columns,
            has_line_number="line_number" in self.columns,
            amounts=self.amounts,
            listed=self.amounts[:_AMOUNTS_LISTED],
            amount_groups=_in_groups(self.amounts[:_AMOUNTS_LISTED], _AMOUNTS_PER_TABLE) or [[]],
            column_groups=places,
            table_width=_TABLE_WIDTH,
            files_shown=FILES_SHOWN,
            files_compared=FILES_COMPARED,
        )


def source_marts(workspace: Workspace, areas: set[str]) -> Iterator[SourceMart]:
    """Those that `filemart add` makes."""
    marts: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for mart, column, kind in reports.query(workspace, _COLUMNS).rows:
        marts[mart][column] = kind
    for mart, columns in marts.items():
        for area in areas:
            if found := re.fullmatch(rf"fct_{re.escape(area)}(?:_(history)|__(\w+))?", mart):
                name = "/".join(filter(None, [area, *found.groups()]))
                table = workspace.sources[area].tables.get(mart.removeprefix("fct_"))
                yield SourceMart(name, mart, table, columns, marts.keys())


def file_totals(workspace: Workspace, source: SourceMart) -> list[str]:
    """Each amount's total in each of the latest files, as `load_id name total`.

    They come from the lake, since a mart lacks the rows that later files have replaced.
    """
    numbers = {each.name for each in source.table.columns if each.is_number} if source.table else ()
    if names := tuple(each.name for each in source.amounts if each.name in numbers):
        area, version = source.name.partition("/")[0], workspace.published_path.stat().st_mtime_ns
        with suppress(FilemartError):  # the board then says that its totals are the mart's
            return _totals(workspace, area, source.mart.removeprefix("fct_"), names, version)
    return []


@lru_cache(32)
def _totals(
    workspace: Workspace, area: str, table: str, names: tuple[str, ...], published_at: int
) -> list[str]:
    ledger = open_ledger(workspace)
    loaded = ledger.latest("load_id", "read_id", area=[area], status=[Status.LOADED])
    latest = loaded.sort_by([("load_id", "descending")])[: FILES_SHOWN + FILES_COMPARED]
    if not (loads := {each["read_id"]: each["load_id"] for each in latest.to_pylist()}):
        return []
    since = min(ledger.ever("ledger_position", read_id=loads))
    parts = [part for part in ledger.parts.values() if part.ledger_position >= since]
    sums = ", ".join(f"coalesce(sum({identifier(name)}), 0)" for name in names)
    reads = ", ".join(map(literal, loads))
    with open_rows(workspace, workspace.sources[area].tables[table], ledger.storage, parts) as db:
        found = db.sql(f"select read_id, {sums} from stored where read_id in ({reads}) group by 1")
        return [
            f"{loads[read]} {name} {total}"
            for read, *totals in found.fetchall()
            for name, total in zip(names, totals, strict=True)
        ]


def _labels(table: RawTable) -> set[str]:
    spec = table.spec
    others = (
        c.name for c in table.columns if c.origin or c.spelling in ("clock", "flag", "padded")
    )
    return {*spec.key, *spec.per, spec.latest_by, *others}


def _in_groups(items: Sequence[T], most: int) -> list[Sequence[T]]:
    """As few as may be, and about equal."""
    size = ceil(len(items) / ceil(len(items) / most)) if items else 1
    return [items[at : at + size] for at in range(0, len(items), size)]


@cache
def _template() -> Template:
    """Its marks are not Jinja's usual ones, which dbt-charts fills in afterwards."""
    jinja = Environment("<%", "%>", "<<", ">>", trim_blocks=True, lstrip_blocks=True)
    return jinja.from_string((files(__package__) / "source.yml").read_text(encoding="utf-8"))
