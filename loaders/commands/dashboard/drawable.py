"""Keep from the renderer what SVG cannot hold: one control character in a name aborts its process.

dbt-charts has no hook on a query's rows that its server honours too, so this wraps its adapter."""

import math
import re
from functools import cache
from typing import Any

from dbt_charts.core.execute.adapters.base import QueryResult
from dbt_charts.core.execute.adapters.duckdb_adapter import DuckDBAdapter

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


@cache
def clean_every_result() -> None:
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
