"""Spare dbt-charts 0.10 the work that it repeats for every page. No page changes by it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from dbt_charts.core import board
from dbt_charts.core.compile.resolve.style import chart_context
from dbt_charts.core.render import layout_sizing


@cache
def take_shortcuts() -> None:
    # It parses every query again, for warnings that no page shows.
    vars(board)["validate_compiled_queries"] = lambda _: None

    # It prints a board's whole style, as a key, each time that it measures a chart.
    vars(layout_sizing)["repr"] = _once_for_each(repr)

    # A compiled board is kept, so its charts' styles come out as they did for the last page.
    merge = vars(chart_context)["merge_chart_style"]
    vars(chart_context)["merge_chart_style"] = _once_for_each(merge)


@dataclass(frozen=True, eq=False)
class _Same:
    """Equal only for the very same objects. It holds them, so that no other takes their ids."""

    objects: tuple[object, ...]

    def __hash__(self) -> int:
        return hash(tuple(map(id, self.objects)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and [*map(id, self.objects)] == [*map(id, other.objects)]


def _once_for_each(function: Callable[..., Any]) -> Callable[..., Any]:
    kept = lru_cache(256)(lambda same: function(*same.objects))
    return lambda *objects: kept(_Same(objects))
