"""Rewrite a board for a narrow screen. dbt-charts draws at one width, and would only shrink it."""

from collections.abc import Callable
from typing import Any

from dbt_charts.core.compile.format_value import format_table_cell_value

Yaml = dict[str, Any]

_FRAME = {"max_width": 380, "margin": 12, "card_padding": 4}
_MOST_COLUMNS, _MOST_CHARACTERS = 3, 50
_FOLDED = "folded_for_a_phone"


def narrowed(board: Yaml, rows_of: Callable[[str], list[Yaml]]) -> Yaml:
    """`rows_of` gives the rows behind a chart."""
    charts = board.get("charts", {})
    for name, chart in charts.items():
        if _type(chart) == "table" and not {"rows", "columns", "spanners"} & chart.keys():
            charts[name] = _folded(chart, rows_of(name))
    figures = [name for name, chart in charts.items() if _type(chart) == "kpi"]
    return {**_stacked(board, figures), "style": {**board.get("style", {}), "frame": _FRAME}}


def _type(chart: object) -> object:
    return chart.get("type") if isinstance(chart, dict) else None


def _stacked(section: Any, figures: list[str]) -> Any:
    """One thing under another, but single figures in pairs."""
    if not isinstance(section, dict):
        return section
    section = {key: value for key, value in section.items() if key != "width"}
    if "tabs" in section:
        tabs = [_stacked(tab, figures) for tab in section["tabs"]["items"]]
        return {**section, "tabs": {**section["tabs"], "items": tabs}}
    if "grid" in section:
        section["cols"] = [cell["item"] for cell in section.pop("grid")["items"]]
    items = section.pop("cols", None)
    if items and all(item in figures for item in items):
        section["rows"] = [{"cols": items[at : at + 2]} for at in range(0, len(items), 2)]
    elif items := items or section.get("rows"):
        section["rows"] = [_stacked(item, figures) for item in items]
    return section


def _folded(table: Yaml, rows: list[Yaml]) -> Yaml:
    """Keep a wide table's first column and its links, and put the rest in one cell."""
    style = table.get("style", {})
    columns = {name: style.get("columns", {}).get(name, {}) for name in (rows[0] if rows else ())}
    shown = [name for name, column in columns.items() if column.get("visible", True)]
    longest = sum(max(len(_cell(row[name], columns[name])) for row in rows) for name in shown)
    if len(shown) < 2 or (len(shown) <= _MOST_COLUMNS and longest <= _MOST_CHARACTERS):
        return table
    rest = [name for name in shown[1:] if "link" not in columns[name]]
    labels = {name: columns[name].get("label", name) for name in rest}

    def details(row: Yaml) -> str:
        return " · ".join(
            f"{labels[name]}: " * (len(rest) > 1) + _cell(row[name], columns[name])
            for name in rest
            if row[name] is not None
        )

    styles = {name: {"visible": False} if name in rest else columns[name] for name in columns}
    styles[shown[0]] = {**styles[shown[0]], "width": "34%"}
    styles[_FOLDED] = {"label": labels[rest[0]] if len(rest) == 1 else "Details"}
    values = [[*map(_plain, row.values()), details(row)] for row in rows]
    return {
        **table,
        "query": {"columns": [*columns, _FOLDED], "values": values},
        "style": {**style, "columns": {name: each for name, each in styles.items() if each}},
    }


def _cell(value: object, column: Yaml) -> str:
    spec = column.get("format")
    if isinstance(value, str) or isinstance(spec, dict):
        return str(value)
    return format_table_cell_value(value, spec or ("integer" if type(value) is int else None))


def _plain(value: object) -> object:
    return value if value is None or isinstance(value, str | int | float) else str(value)
