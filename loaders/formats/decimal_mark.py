"""Whether a file writes its decimals with a comma or a point."""

import re
from collections.abc import Iterable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.formats import amounts
from loaders.formats.open_questions import FROM_ENVIRONMENT, answer, unanswered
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


def shown(cells: Iterable[str]) -> str:
    """The mark that most of these numbers show, or "" if neither has more."""
    cells = set(cells)
    commas, points = (sum(map(bool, map(s.fullmatch, cells))) for s in (SURE_COMMA, SURE_POINT))
    return "" if commas == points else "," if commas > points else "."


def settle(
    samples: Iterable[Sample], delimiter: str, file: InputFile, spec: SourceSpec = FROM_ENVIRONMENT
) -> str:
    """By the first samples that show it, or else as it is set. A workbook has no delimiter.

    Raises BadFileError if a number such as 1,234 could then be read in two ways.
    """
    columns = _until_sure(samples)
    cells = set[str]().union(*columns)
    doubtful = sorted(filter(DOUBTFUL.fullmatch, cells))
    if not (mark := shown(cells)):
        # Between commas or in a workbook, 1.234 is how every program writes decimals.
        unsettled = [cell for cell in doubtful if "," in cell or delimiter not in (",", "")]
        if unsettled or (delimiter and not spec.environment):
            mark = answer(file, spec, "decimal_mark")
        if unsettled and not mark:
            own, other = (",", ".") if "," in unsettled[0] else (".", ",")
            fixes = [
                Fix("If decimals", {"decimal_mark": own}),
                Fix("If thousands", {"decimal_mark": other}),
            ]
            raise unanswered(_in_doubt(unsettled[0]), fixes, spec)
    mark = mark or "."
    # Columns may differ, as when positions have points and amounts have commas.
    for column in columns:
        if example := min(column.intersection(doubtful), default=None):
            if (own := shown(column)) not in ("", mark):
                raise _has_both(example)
            if not (own or spec.environment) and answer(file, spec, "decimal_mark") not in mark:
                when = "Its other columns go against the declared mark. If they are right"
                raise Doubt(_in_doubt(example), [Fix(when, {"decimal_mark": mark})])
    # Between commas or in a workbook, a few decimal commas may also be slips.
    dotted = [cell for cell in doubtful if "." in cell]
    commas = sum(map(bool, map(SURE_COMMA.fullmatch, cells)))
    if (
        mark == ","
        and dotted
        and (not delimiter or (delimiter == "," and 0 < commas <= len(dotted)))
    ):
        raise _has_both(dotted[0])
    return mark


def telling(texts: pa.Array) -> list[str]:
    """A few cells of a long column that bear on its mark."""
    marked = pc.unique(texts.filter(pc.match_substring_regex(texts, r"[.,]\d")))
    forms = (rf"^\D*({each.pattern})\D*$" for each in (SURE_COMMA, SURE_POINT, DOUBTFUL))
    found = (marked.filter(pc.match_substring_regex(marked, form))[:100] for form in forms)
    return [cell for cells in found for cell in cells.to_pylist()]


def _until_sure(samples: Iterable[Sample]) -> list[set[str]]:
    columns: list[set[str]] = []
    for sample in samples:
        columns = columns or [set() for _ in sample]
        for column, cells in zip(columns, sample, strict=True):
            column.update(amounts.digits(cell) for cell in set(cells) if "." in cell or "," in cell)
        if shown(set[str]().union(*columns)):
            break
    return columns


def _in_doubt(example: str) -> str:
    return f"nothing tells whether {example} has decimals or thousands."


def _has_both(example: str) -> BadFileError:
    return BadFileError(
        f"it has both decimal marks, so {_in_doubt(example)} Save it again with one mark."
    )
