"""Whether a file writes its decimals with a comma or a point."""

import os
import re
from collections.abc import Iterable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError, UsageError
from loaders.records import InputFile
from loaders.settings import SourceSpec

# Numbers that can be read only one way, with M for the decimal mark and T for the other.
_SURE = (
    r"[-+]?(\d*M(\d\d?|\d{4,}|\d+[eE][-+]?\d+)|(0|\d{4,}|\d{1,3}([^\dM]\d{3})+)M\d+"
    r"|[1-9]\d{0,2}T\d{3}T\d{3})"
)
SURE_COMMA = re.compile(_SURE.replace("M", ",").replace("T", r"\."))
SURE_POINT = re.compile(_SURE.replace("M", r"\.").replace("T", ","))
DOUBTFUL = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")

Sample = Sequence[Iterable[str]]  # some cells of each column that may hold numbers


def decimal_comma(
    file: InputFile, samples: Iterable[Sample], delimiter: str, spec: SourceSpec | None
) -> bool:
    """By the first samples that show it, or else as declared. A workbook has no delimiter.

    Raises BadFileError if a number such as 1,234 could then be read in two ways.
    """
    columns = _until_sure(samples)
    cells = set[str]().union(*columns)
    comma = _shown(cells)
    doubtful = sorted(filter(DOUBTFUL.fullmatch, cells))
    if comma is None:
        # Between commas or in a workbook, 1.234 is how every program writes decimals.
        unsettled = [cell for cell in doubtful if "," in cell or delimiter not in (",", "")]
        mark = _declared(file, spec) if unsettled or (spec and delimiter) else ""
        if unsettled and not mark:
            raise _in_doubt(unsettled[0], spec)
        comma = mark == ","
    for column in columns:
        if example := min(column.intersection(doubtful), default=None):
            _refuse_contrary(file, example, _shown(column), comma, spec)
    # There, too, a few decimal commas may be slips.
    dotted = [cell for cell in doubtful if "." in cell]
    commas = sum(map(bool, map(SURE_COMMA.fullmatch, cells)))
    if comma and dotted and (not delimiter or (delimiter == "," and 0 < commas <= len(dotted))):
        raise _has_both(dotted[0])
    return comma


def _refuse_contrary(
    file: InputFile, example: str, in_column: bool | None, in_file: bool, spec: SourceSpec | None
) -> None:
    """Columns may differ, as when positions have points and amounts have commas."""
    if in_column == (not in_file):
        raise _has_both(example)
    shown = "," if in_file else "."
    if in_column is None and spec and _declared(file, spec) not in ("", shown):
        raise _in_doubt(example, spec, shown)


def telling(texts: pa.Array) -> list[str]:
    """A few cells of a long column that bear on its mark."""
    marked = pc.unique(texts.filter(pc.match_substring_regex(texts, r"[.,]\d")))
    forms = (rf"^\D*({each.pattern})\D*$" for each in (SURE_COMMA, SURE_POINT, DOUBTFUL))
    found = (marked.filter(pc.match_substring_regex(marked, form))[:100] for form in forms)
    return [cell for cells in found for cell in cells.to_pylist()]


def has_only_points(column: Iterable[str]) -> bool:
    """Whether a column plainly has decimal points, as GPS positions may among decimal commas."""
    cells = set(column)
    return any(map(SURE_POINT.fullmatch, cells)) and not any("," in cell for cell in cells)


def _until_sure(samples: Iterable[Sample]) -> list[set[str]]:
    columns: list[set[str]] = []
    for sample in samples:
        columns = columns or [set() for _ in sample]
        for column, cells in zip(columns, sample, strict=True):
            column.update(cell for cell in cells if "." in cell or "," in cell)
        if _shown(set[str]().union(*columns)) is not None:
            break
    return columns


def _shown(cells: set[str]) -> bool | None:
    """Whether more of these have a decimal comma than a point, or None if as many."""
    commas, points = (sum(map(bool, map(s.fullmatch, cells))) for s in (SURE_COMMA, SURE_POINT))
    return None if commas == points else commas > points


def _declared(file: InputFile, spec: SourceSpec | None) -> str:
    if spec:
        return file.setting("decimal_mark", spec.decimal_mark)
    mark = file.setting("decimal_mark", os.environ.get("FILEMART_DECIMAL_MARK", "").strip())
    if mark not in ("", ".", ","):
        raise UsageError(f"FILEMART_DECIMAL_MARK is {mark!r}. Set it to '.' or ','.")
    return mark


def _in_doubt(example: str, spec: SourceSpec | None, shown: str = "") -> BadFileError:
    own, other = (",", ".") if "," in example else (".", ",")
    mark, cause = shown or own, f"If decimals (for thousands, use {other!r})"
    if shown:
        cause = "Its other columns go against the declared mark. If they are right"
    advice = f"set FILEMART_DECIMAL_MARK={mark} and run `filemart reload --quarantined`."
    if spec:
        fix = Fix(cause, {"decimal_mark": mark})
        return Doubt(f"nothing tells whether {example} has decimals or thousands.", [fix])
    return BadFileError(
        f"nothing tells whether {example} has decimals or thousands. {cause}, {advice}"
    )


def _has_both(example: str) -> BadFileError:
    return BadFileError(
        f"it has both decimal marks, so nothing tells whether {example} has decimals or thousands. "
        "Save it again with one mark."
    )
