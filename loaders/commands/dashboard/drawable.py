"""Mend the two places where a name from a user's file breaks dbt-charts 0.10, which has no hook
or setting for either."""

import math
import re
from functools import cache
from typing import Any

from dbt_charts.core.execute.adapters.base import QueryResult
from dbt_charts.core.execute.adapters.duckdb_adapter import DuckDBAdapter
from dbt_charts.core.render.chart.features import bar_hover_band

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


@cache
def allow_any_name() -> None:
    # This only widens the hover area of tiny stacked bars, and puts their names in code unescaped.
    bar_hover_band._append_stacked_total_hover_band = lambda *_, **__: None

    # One character that SVG cannot hold aborts the renderer's process.
    execute = DuckDBAdapter._execute_duckdb

    def execute_and_clean(*arguments: Any, **options: Any) -> QueryResult:
        result = execute(*arguments, **options)
        result.data = [{name: _clean(cell) for name, cell in row.items()} for row in result.data]
        return result

    DuckDBAdapter._execute_duckdb = execute_and_clean  # type: ignore[method-assign]


def _clean(cell: object) -> object:
    if isinstance(cell, str):
        # As escapes, so that two names never become one.
        return _UNPRINTABLE.sub(lambda found: ascii(found[0]).strip("'"), cell)
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell
