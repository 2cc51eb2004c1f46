"""Whether a file writes its decimals with a comma or a point."""

import re
from collections.abc import Iterable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from loaders.errors import BadFileError
from loaders.formats.delimited.rows import Block

# Numbers that can be read only one way, with M for the decimal mark, and those that cannot.
_SURE = r"[-+]?(\d*M(\d\d?|\d{4,})|(0|\d{4,}|\d{1,3}([^\dM;|\t]\d{3})+)M\d+)"
SURE_COMMA, SURE_POINT = (re.compile(_SURE.replace("M", mark)) for mark in (",", r"\."))
DOUBTFUL = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_UNDER_A_THOUSAND = re.compile(r"[-+]?[1-9]\d{0,2}")

Sample = Sequence[Sequence[str]]  # the first cells of each column that may hold numbers


def decimal_comma(sample: Sample, delimiter: str, rest: Iterable[Block]) -> bool | None:
    """Go by the first rows' numbers, then by the rest of the file's, and last by the delimiter."""
    if (sure := sure_comma(sample, delimiter, rest)) is not None or delimiter == ",":
        return bool(sure)
    _refuse_what_may_be_thousands(sample)
    is_dotted = any("." in cell for cell in doubtful(sample))
    return True if delimiter == ";" and not is_dotted else None


def sure_comma(sample: Sample, delimiter: str, rest: Iterable[Block]) -> bool | None:
    """What the numbers that can be read only one way say, if there are any."""
    cells = {cell for column in sample for cell in column}
    commas, points = (sum(map(bool, map(s.fullmatch, cells))) for s in (SURE_COMMA, SURE_POINT))
    dotted = [cell for cell in doubtful(sample) if "." in cell]
    if delimiter == "," and points < commas <= len(dotted):  # the commas may be slips
        raise _decimals_or_thousands(dotted[0])
    if commas != points:
        return commas > points
    edge = f'[{re.escape(delimiter)}\n"]'
    for block in rest if delimiter != "," else ():
        text = pa.scalar(b"\n%b\n" % block.data, pa.string())
        for sure in SURE_COMMA, SURE_POINT:
            if pc.match_substring_regex(text, edge + sure.pattern + edge).as_py():
                return sure is SURE_COMMA
    return None


def doubtful(sample: Sample) -> list[str]:
    """Numbers such as 1.234, which may have decimals or thousands."""
    return sorted(filter(DOUBTFUL.fullmatch, {cell for column in sample for cell in column}))


def has_only_points(column: Iterable[str]) -> bool:
    """Whether a column plainly has decimal points, as GPS positions may among decimal commas."""
    cells = set(column)
    return any(map(SURE_POINT.fullmatch, cells)) and not any("," in cell for cell in cells)


def _refuse_what_may_be_thousands(sample: Sample) -> None:
    """A column of 1.234 and 5.678 has three decimals. One of 1.234 and 567 may well have none."""
    for column in sample:
        example = next(filter(DOUBTFUL.fullmatch, column), None)
        if example and any(map(_UNDER_A_THOUSAND.fullmatch, column)):
            raise _decimals_or_thousands(example)


def _decimals_or_thousands(example: str) -> BadFileError:
    return BadFileError(
        f"nothing in it tells whether {example} has decimals or thousands. Save it again with no "
        "thousands separators, and with the same mark and number of decimals in each row."
    )
