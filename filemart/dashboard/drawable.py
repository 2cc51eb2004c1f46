"""Mend the places where dbt-charts 0.10 breaks, or rewrites a name from a user's file.
It has no hook or setting for any of them."""

import math
import re
from functools import cache, partial
from typing import Any

from dbt_charts.core.execute import date_range_axis
from dbt_charts.core.execute.adapters.base import QueryResult
from dbt_charts.core.execute.adapters.duckdb_adapter import DuckDBAdapter
from dbt_charts.core.render.chart.features import bar_hover_band
from sqlglot.lineage import lineage

# Put before text that would be taken for a number or a date: 007 for 7, or 2023 for 2023-01-01.
TEXT_MARK = "\N{ZERO WIDTH SPACE}"
_NUMBER_OR_DATE = re.compile(r"(?=.*\d)[\d\s.,:/+_eEqQTWZ-]+|(?i:\s*[+-]?(nan|inf|infinity)\s*)")

# One of these in a label aborts the renderer's process.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_ESCAPE = re.compile(TEXT_MARK + r"(\\(?:x[\da-f]{2}|u[\da-f]{4}|[nrt]))")


@cache
def mend_dbt_charts() -> None:
    # This only widens the hover area of tiny stacked bars, and puts their names in code unescaped.
    bar_hover_band._append_stacked_total_hover_band = lambda *_, **__: None

    # A chart over filter_date_range() calls this without the schema that sqlglot now requires.
    vars(date_range_axis)["lineage"] = partial(lineage, schema={})

    execute = DuckDBAdapter._execute_duckdb

    def execute_for_drawing(self: Any, sql: str, params: list[Any], *rest: Any) -> QueryResult:
        result = execute(self, sql, _original(params), *rest)
        result.data = [{name: _drawable(row[name]) for name in row} for row in result.data]
        return result

    DuckDBAdapter._execute_duckdb = execute_for_drawing  # type: ignore[method-assign, assignment]


def as_variable(value: object) -> object:
    """A filter's value, safe to show in a title. Unmarked, one in brackets is read as JSON."""
    if not isinstance(value, str):
        return value
    text = _printable(_original(value))
    return TEXT_MARK + text if text.startswith(("[", "{")) else text


def unmarked(text: object) -> str:
    return str(text).replace(TEXT_MARK, "")


def _drawable(cell: object) -> object:
    if isinstance(cell, str):
        return TEXT_MARK * bool(_NUMBER_OR_DATE.fullmatch(text := _printable(cell))) + text
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: TEXT_MARK + ascii(found[0]).strip("'"), text)


def _original(value: Any) -> Any:
    """What the mart holds, for a value that came from it by way of a filter."""
    if isinstance(value, list):
        return list(map(_original, value))
    if not isinstance(value, str):
        return value
    text = _ESCAPE.sub(lambda found: found[1].encode().decode("unicode_escape"), value)
    return text.removeprefix(TEXT_MARK)
