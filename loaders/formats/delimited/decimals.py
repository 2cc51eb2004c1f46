"""Whether a file writes its decimals with a comma or a point."""

import re
from collections.abc import Iterable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from loaders.errors import BadFileError
from loaders.formats.delimited.rows import Block

# Numbers that can be read only one way, with M for the decimal mark, and those that cannot.
_SURE = r"[-+]?(\d*M(\d\d?|\d{4,})|(0|\d{4,}|\d{1,3}([^\dM;|\t]\d{3})+)M\d+)"
_SURE_COMMA, _SURE_POINT = (re.compile(_SURE.replace("M", mark)) for mark in (",", r"\."))
_DOUBTFUL = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_UNDER_A_THOUSAND = re.compile(r"[-+]?[1-9]\d{0,2}")

Sample = Sequence[Sequence[str]]  # the first cells of each column that may hold numbers


def decimal_comma(sample: Sample, delimiter: str, rest: Iterable[Block]) -> bool | None:
    """Go by the first rows' numbers, then by the rest of the file's, and last by the delimiter."""
    cells = {cell for column in sample for cell in column}
    if delimiter == "," and "," not in "".join(cells):
        return False
    commas, points = (sum(map(bool, map(s.fullmatch, cells))) for s in (_SURE_COMMA, _SURE_POINT))
    dotted = sorted(cell for cell in filter(_DOUBTFUL.fullmatch, cells) if "." in cell)
    if delimiter == "," and points < commas <= len(dotted):  # the commas may be slips
        raise _decimals_or_thousands(dotted[0])
    if commas != points or delimiter == ",":
        return commas > points
    edge = f'[{re.escape(delimiter)}\n"]'
    for block in rest:
        text = pa.scalar(f"\n{block.text}\n")
        for sure in _SURE_COMMA, _SURE_POINT:
            if pc.match_substring_regex(text, edge + sure.pattern + edge).as_py():
                return sure is _SURE_COMMA
    _refuse_what_may_be_thousands(sample)
    return True if delimiter == ";" and not dotted else None


def has_only_points(column: Iterable[str]) -> bool:
    """Whether a column plainly has decimal points, as GPS positions may among decimal commas."""
    cells = set(column)
    return any(map(_SURE_POINT.fullmatch, cells)) and not any("," in cell for cell in cells)


def _refuse_what_may_be_thousands(sample: Sample) -> None:
    """A column of 1.234 and 5.678 has three decimals. One of 1.234 and 567 may well have none."""
    for column in sample:
        doubtful = next(filter(_DOUBTFUL.fullmatch, column), None)
        if doubtful and any(map(_UNDER_A_THOUSAND.fullmatch, column)):
            raise _decimals_or_thousands(doubtful)


def _decimals_or_thousands(example: str) -> BadFileError:
    return BadFileError(
        f"nothing in it tells whether {example} has decimals or thousands. Save it again with no "
        "thousands separators, and with the same mark and number of decimals in each row."
    )
