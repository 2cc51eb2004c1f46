"""The days on which no file is due, from seeds/delivery_holidays.csv."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from filemart.workspace import Workspace
from loaders.errors import BadFileError
from loaders.records import InputFile

SEED = "seeds/delivery_holidays.csv"

_DESCRIBED = """\
seeds:
  - name: delivery_holidays
    description: One row per day on which a source with the setting `expect` is due no file.
    config:
      # All text, so that a slip is a finding that names its line, and fails no build.
      column_types:
        holiday: varchar
        source: varchar
        note: varchar
    columns:
      - name: holiday
        description: The date in the source's time zone, as 2026-12-25.
      - name: source
        description: The source's name. Empty means every source.
      - name: note
        description: Any remark, such as the holiday's name.
"""

_ISO = "%Y-%m-%d"
# A spreadsheet saves dates as its country writes them.
_LOCAL = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y/%m/%d")


@dataclass
class Holidays:
    days: set[tuple[str, date]] = field(default_factory=set)  # each with its source, or "" for all
    mistakes: list[str] = field(default_factory=list)  # of the rows that are left out

    def has(self, source: str, day: date) -> bool:
        return (source, day) in self.days or ("", day) in self.days


def empty_seed(project: Path) -> dict[Path, str]:
    """Its files, for a project that has none yet."""
    files = {
        project / SEED: "holiday,source,note\n",
        (project / SEED).with_suffix(".yml"): _DESCRIBED,
    }
    return {} if any(path.exists() for path in files) else files


def read_holidays(workspace: Workspace) -> Holidays:
    path, found = workspace.project / SEED, Holidays()
    if not (path.exists() and any(each.spec.expect for each in workspace.sources.values())):
        return found
    from loaders.formats import seed  # `status` starts sooner without the reader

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
