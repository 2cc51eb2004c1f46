"""Rewrite a board for a narrow screen. dbt-charts draws at one width, and would only shrink it."""

from collections.abc import Callable
from typing import Any

from dbt_charts.core.compile.format_value import format_table_cell_value

Yaml = dict[str, Any]

_STYLE = {
    "frame": {"width": 390, "margin": 8, "card_padding": 8},
    "layout": {"rows": {"gap": 14}},
}
_MOST_COLUMNS, _MOST_CHARACTERS = 3, 50
_FOLDED = "folded_for_a_phone"


def narrowed(board: Yaml, rows_of: Callable[[str], list[Yaml]]) -> Yaml:
    """`rows_of` gives the rows behind a chart."""
    charts = board.get("charts") or {}
    for name, chart in charts.items():
        if _type(chart) == "table" and not {"rows", "columns", "spanners"} & chart.keys():
            query = board.get("queries", {}).get(str(chart.get("query")))
            formats = query.get("formats", {}) if isinstance(query, dict) else {}
            charts[name] = _folded(chart, rows_of(name), formats)
    figures = [name for name, chart in charts.items() if _type(chart) == "kpi"]
    board = _stacked(board, figures)
    board.get("rows", []).append({"text": " ", "height": 4})  # room for the time of drawing
    return {**board, "style": {**board.get("style", {}), **_STYLE}}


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


def _folded(table: Yaml, rows: list[Yaml], formats: Yaml) -> Yaml:
    """Keep a wide table's first column, with a link, and put the others in one cell."""
    style = table.get("style", {})
    columns = {
        name: {"format": formats.get(name), **style.get("columns", {}).get(name, {})}
        for name in (rows[0] if rows else ())
    }
    shown = [name for name, column in columns.items() if column.get("visible", True)]
    longest = sum(max(len(_cell(row[name], columns[name])) for row in rows) for name in shown)
    if len(shown) < 2 or (len(shown) <= _MOST_COLUMNS and longest <= _MOST_CHARACTERS):
        return table
    first, *rest = shown
    labels = {name: columns[name].get("label", name) for name in rest}

    def details(row: Yaml) -> str:
        return " · ".join(
            f"{labels[name]}: " * (len(rest) > 1) + _cell(row[name], columns[name])
            for name in rest
            if row[name] is not None
        )

    link = next(({"link": columns[name]["link"]} for name in shown if "link" in columns[name]), {})
    styles: Yaml = {name: {"visible": False} for name in columns}
    styles[first] = {**columns[first], **link, "width": "34%"}
    styles[_FOLDED] = {"label": "Details" if len(rest) > 1 else labels[rest[0]], "width": "66%"}
    values = [[*map(_plain, row.values()), details(row)] for row in rows]
    query = {"columns": list(styles), "values": values}
    return {**table, "query": query, "style": {**style, "columns": styles}}


def _cell(value: object, column: Yaml) -> str:
    spec = column["format"]
    if isinstance(value, str) or isinstance(spec, dict):
        return str(value)
    return format_table_cell_value(value, spec or ("integer" if type(value) is int else None))


def _plain(value: object) -> object:
    return value if value is None or isinstance(value, str | int | float) else str(value)
