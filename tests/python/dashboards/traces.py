"""Read a chart that templates/trace.svg.j2 drew, by where things are and what they say."""

import re
from datetime import datetime
from typing import NamedTuple

# Each reading is a step of its line, and then a circle with its tooltip.
_POINTS = """chart => [...chart.querySelectorAll("circle")].map(dot => {
  const step = dot.previousElementSibling;
  return [dot.textContent, dot.cx.baseVal.value, dot.cy.baseVal.value,
    step?.getAttribute("d")?.includes("L") ?? false, step?.getAttribute("stroke")];
})"""
_TOOLTIP = re.compile(r"(.*)\n(?:(.*)\n)??(.*): (\S+) ?(.*)(?:\n(.*))?")


class Point(NamedTuple):
    place: str
    series: str
    panel: str
    value: float
    unit: str
    note: str
    x: float
    y: float
    is_joined: bool
    colour: str

    @property
    def time(self):
        return datetime.strptime(self.place, "%d %b %Y, %H:%M UTC")

    @property
    def along(self):
        return number(re.search(r"[\d,.]+", self.place)[0])


def number(text):
    return float(text.replace(",", "").replace("\N{MINUS SIGN}", "-"))


def points(board, chart, **wanted):
    found = []
    for tooltip, *drawing in board.chart(chart).evaluate(_POINTS):
        place, series, panel, value, unit, note = _TOOLTIP.fullmatch(tooltip).groups("")
        found.append(Point(place, series, panel, number(value), unit, note, *drawing))
    return [each for each in found if wanted.items() <= each._asdict().items()]


def figure(board, kpi):
    return number(board.kpi(kpi)[0])


def column(board, table, name):
    return [row[name] for row in board.table(table)]
