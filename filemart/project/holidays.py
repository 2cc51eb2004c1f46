"""The days on which no file is due, from seeds/delivery_holidays.csv."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime

from filemart.workspace import Workspace
from loaders.errors import BadFileError
from loaders.formats import seed
from loaders.records import InputFile

SEED = "seeds/delivery_holidays.csv"

_ISO = "%Y-%m-%d"
# A spreadsheet saves dates as its country writes them.
_LOCAL = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y/%m/%d")


@dataclass
class Holidays:
    days: set[tuple[str, date]] = field(default_factory=set)  # each with its source, or "" for all
    mistakes: list[str] = field(default_factory=list)  # of the rows that are left out

    def has(self, source: str, day: date) -> bool:
        return (source, day) in self.days or ("", day) in self.days


def read_holidays(workspace: Workspace) -> Holidays:
    path, found = workspace.project / SEED, Holidays()
    if not (path.exists() and any(each.spec.expect for each in workspace.sources.values())):
        return found
    try:
        _, rows = seed.read(InputFile(path.name, path.read_bytes()), ["holiday", "source"])
    except BadFileError as error:
        return Holidays(mistakes=[f"{SEED}: {error}"])
    texts = [row.cells.get("holiday", "").strip() for row in rows]
    local = [text for text in texts if _readings(text, _LOCAL)]
    forms = [_ISO, *(form for form in _LOCAL if all(_readings(text, [form]) for text in local))]
    for row, text in zip(rows, texts, strict=True):
        source, days = row.cells.get("source", "").strip().lower(), _readings(text, forms)
        place = f"{SEED}, line {row.line_number}"
        if source and source not in workspace.area_names:
            found.mistakes.append(f"{place}: there is no source {source[:60]!r}. Correct its name.")
        elif len(days) != 1:
            cause = "could have the day or the month first" if text in local else "is no date"
            found.mistakes.append(f"{place}: {text[:60]!r} {cause}. Write it as 2026-12-25.")
        else:
            found.days.add((source, days.pop()))
    return found


def _readings(text: str, forms: Iterable[str]) -> set[date]:
    days = set()
    for form in forms:
        with suppress(ValueError):
            days.add(datetime.strptime(text, form).date())
    return days
