"""Which of a text's first rows is the header, and which below it hold units."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile, zip_longest

from loaders.errors import BadFileError
from loaders.formats import amounts
from loaders.formats.numbers import MISSING
from loaders.formats.tabular.dialect import VALUE, Head, has_values, usual_width
from loaders.formats.tabular.rows import Dialect, Row
from loaders.records import Reject

MAX_UNIT_ROWS = 9
MAX_LABEL_ROWS = 3
MAX_PARTICULARS = 20

_BETWEEN_THOUSANDS = re.compile(r"(?<=\d)['\u2019\xa0\u202f](?=\d{3})")

IsName = Callable[[str], bool]  # whether a cell is the header of a column that is looked for


@dataclass(frozen=True)
class Layout:
    """How a table lies in its text."""

    dialect: Dialect
    headers: list[str]  # empty strings where nothing names the columns
    has_header: bool
    skip: int  # the lines before the first row
    sample: Sequence[Row]  # the first rows
    rejects: Sequence[Reject] = ()  # lines above the header that cannot pass for titles
    first_line: int = 0  # of the header


def find(head: Head, is_name: IsName | None = None, has_header: bool | None = None) -> Layout:
    """The header is the row with the most known names, or else the first full row.

    Unless `has_header` says, a first full row that holds a number or a time is no header.
    """
    if is_name and has_header is not False:
        at, count = most_named(head, is_name)
        if count >= 2:
            return below(head, at)
    at = first_full(head)
    if has_header is None:
        has_header = not any(map(VALUE.fullmatch, _row_at(head, at).cells))
    return below(head, at) if has_header else headerless(head, [""] * usual_width(head.rows))


def with_lost_header(head: Head, is_header: Callable[[Row], bool] | None, is_sure: bool) -> Head:
    """A header stays one though `skip` matches it, or `only` does not.

    Without `is_header`, it is the fullest row of words that is as wide as the records. One is
    looked for if `is_sure`, or if the first row that is left is a record.
    """
    width = usual_width(head.rows)
    if is_header:
        is_lost = not any(map(is_header, head.rows))
    else:
        is_lost = not head.rows or is_sure or has_values(head.rows[0])

    def could_be(row: Row) -> bool:
        is_above = all(row.line_number < each.line_number for each in head.lines[:1])
        return is_above and not has_values(row) and width in (0, len(row.cells))

    fitting = filter(is_header or could_be, head.left_out if is_lost else ())
    found = sorted(fitting, key=lambda row: len(row.filled))[-1:]
    lines = sorted([*found, *head.lines], key=lambda line: line.line_number)
    return replace(head, lines=lines, rows=[each for each in lines if isinstance(each, Row)])


def in_comment(comment: str, dialect: Dialect) -> list[str]:
    """The names in a line such as `#Fields: date time status`, as the logs of web servers have."""
    text = re.sub(r"^\w+:\s", "", comment.removeprefix(dialect.comment).strip())
    return dialect.cells(text) if dialect.delimiter in text else text.split()


def most_named(
    head: Head, is_name: IsName, height: int = 1, is_data: Callable[[Row], bool] | None = None
) -> tuple[int, int]:
    """The place of the row above the data that has the most known names, and their number.

    `is_data` is for a caller that can tell data from a header, as by a time in every record.
    """
    width, best, most = usual_width(head.rows), 0, 0
    for at, row in enumerate(head.rows):
        is_known_data = is_data is not None and is_data(row)
        if (most and is_known_data) or (most >= 2 and _is_data(row, max(width, len(row.cells)))):
            break
        names = () if is_known_data else set(_joined(head.rows[at : at + height]))
        if (count := sum(map(is_name, names))) > most:
            best, most = at, count
    return best, most


def above_values(head: Head) -> Head:
    """With the cells of each row that holds a number or a time blanked, and none below the data."""
    width = usual_width(head.rows)
    rows = takewhile(lambda row: not _is_data(row, max(width, len(row.cells))), head.rows)
    blanked = [r._replace(cells=[]) if any(map(VALUE.fullmatch, r.cells)) else r for r in rows]
    return replace(head, rows=blanked)


def first_full(head: Head) -> int:
    """A title fills few cells, from the left. A header may lack the name of an index column."""
    width = usual_width(head.rows)
    full = (
        at
        for at, row in enumerate(head.rows)
        if len(row.filled) > width / 2 or (len(row.cells) == width and row.cells[-1].strip())
    )
    first = next(full, 0)
    # A title may hold a delimiter too, but it has fewer cells than the header below it.
    second = next((at for at in full if len(head.rows[at].cells) == width), first)
    title, row = _row_at(head, first), _row_at(head, second)
    is_header = len(row.filled) > len(title.cells) and not any(map(VALUE.fullmatch, row.cells))
    return _below_particulars(head, first) or (second if is_header else first)


def below(
    head: Head, at: int, height: int = 1, optional: int = 0, unnamed: Sequence[str] = ()
) -> Layout:
    """The table whose header starts at this row. Rows may lack its last `optional` fields."""
    above = head.lines[: head.lines.index(_row_at(head, at))]
    own, body = head.rows[at : at + height], head.rows[at + height :]
    names = [*map(str.strip, _joined(own)), *unnamed]
    return Layout(
        _fitted(head.dialect, names, body, optional),
        names,
        has_header=True,
        skip=own[-1].line_number + own[-1].text.count("\n"),
        sample=body,
        rejects=[
            Reject(row.line_number, "a row above the header", row[2])
            for row in above
            if isinstance(row, Reject) or _is_data(row, len(names))
        ],
        first_line=own[0].line_number,
    )


def headerless(head: Head, names: list[str], optional: int = 0) -> Layout:
    dialect = _fitted(head.dialect, names, head.rows, optional)
    return Layout(dialect, names, has_header=False, skip=head.skip, sample=head.rows)


def ragged(layout: Layout, columns: int) -> Layout:
    """Any row fits that has no value beyond so many columns. Those past the header are unnamed."""
    names = layout.headers + [""] * (columns - len(layout.headers))
    widest = max([len(names), *(len(row.cells) for row in layout.sample)])
    widths = (usual_width(layout.sample) or len(names), len(names), *range(1, widest + 1))
    return replace(
        layout, headers=names, dialect=replace(layout.dialect, widths=widths, columns=len(names))
    )


def aligned(layout: Layout) -> Layout:
    """Under a header, fixed-width text is laid out for the eye, and spaces part its columns."""
    texts = [row.text for row in layout.sample]
    gaps = [
        at
        for at in layout.dialect.cuts[1:-1]
        if 2 * sum(" " in f"{text[at - 1 : at + 1]:2}" for text in texts) >= len(texts)
    ]
    return replace(layout, dialect=replace(layout.dialect, gaps=tuple(gaps)))


def is_value(cell: str) -> bool:
    """Whether it is a number, an amount or a time."""
    return VALUE.fullmatch(_BETWEEN_THOUSANDS.sub("", amounts.digits(cell))) is not None


def is_word(cell: str) -> bool:
    return cell.strip().strip("-= .:…").lower() not in MISSING and not is_value(cell)


def is_labels(row: Row, is_time: Callable[[str], object] = VALUE.fullmatch) -> bool:
    """Whether a logger's row holds no number and no time. A plain count may have the unit 1."""
    cells = [row.cells[0], *(cell for cell in row.cells[1:] if cell.strip() != "1")]
    return not any(VALUE.fullmatch(cell) or is_time(cell) for cell in cells)


def label_rows(
    sample: Sequence[Row], is_time: Callable[[str], object] = VALUE.fullmatch
) -> list[Row]:
    """The rows between a logger's header and its first reading, such as its units."""
    labels = list(takewhile(lambda row: is_labels(row, is_time), sample))
    return labels if len(labels) <= MAX_LABEL_ROWS and len(labels) < len(sample) else []


def unit_rows(sample: Sequence[Row]) -> list[Row]:
    """The first rows, if they have words in columns of numbers: units, or a header under notes."""
    columns = list(zip_longest(*(row.cells for row in sample), fillvalue=""))
    ends = [next((at for at, cell in enumerate(each) if is_value(cell)), 0) for each in columns]
    # Where words go on below the first number, they are the column's own.
    numeric = [
        (cells, end)
        for cells, end in zip(columns, ends, strict=True)
        if sum(map(is_word, cells[end:])) < sum(map(is_value, cells))
    ]
    starts = [end for cells, end in numeric if cells[end].strip() != "1"]  # the unit of a ratio
    first = min(starts if len(starts) > 1 else [end for _, end in numeric], default=0)
    return [
        row
        for at, row in enumerate(sample[:first] if first <= MAX_UNIT_ROWS else ())
        if any(is_word(cells[at]) for cells, _ in numeric)
        if (len(row.cells) > 1 or len(columns) == 1) and not _shares_a_form(row, sample[-1])
    ]


def _shares_a_form(row: Row, record: Row) -> bool:
    """As 2.5 ETH does with 10.25 ETH, or a time that has its month's name with another."""
    forms = ({(at, re.sub(r"\d+", "0", c)) for at, c in r.filled.items()} for r in (row, record))
    return row is not record and any(form.count("0") > 1 for _, form in set.intersection(*forms))


def _below_particulars(head: Head, first: int) -> int:
    """A header that is fuller than the rows above it, such as `Account, 123, Currency, EUR`."""
    most = 0
    for at, (row, following) in enumerate(pairwise(head.rows[:MAX_PARTICULARS])):
        names = set(row.filled.values())
        is_header = len(names) == len(row.filled) > most and not has_values(row)
        if is_header and has_values(following) and 2 * len(following.filled) > len(names):
            return at if any(map(has_values, head.rows[first:at])) else 0
        if has_values(row) and row.cells[0].strip() and not is_word(row.cells[0]):
            break  # particulars start with their name, so the records have begun
        most = max(most, len(row.filled))
    return 0


def _joined(rows: Sequence[Row]) -> list[str]:
    """Several rows as one header: Q1 over Units and Amount gives Q1 Units and Q1 Amount."""
    if len(rows) == 1:
        return rows[0].cells
    names, above = [], ""
    for top, *lower in zip_longest(*(map(str.strip, row.cells) for row in rows), fillvalue=""):
        above = top or (above if any(lower) else "")  # a merged cell has its text at the left
        names.append(" ".join(dict.fromkeys(filter(None, [above, *lower]))))
    return names


def _fitted(dialect: Dialect, names: list[str], body: list[Row], optional: int) -> Dialect:
    """Trailing delimiters may be on the header alone, or on the rows alone.

    But a row that differs from its neighbours has lost or gained a field, so its values may stand
    under the wrong headers.
    """
    widths = tuple(range(len(names), len(names) - optional - 1, -1))
    usual = usual_width(body)
    if body and usual != len(names):
        spare = (row.cells[len(names) :] for row in body if len(row.cells) == usual)
        if not any(names[usual + optional :]) and not any(map(any, spare)):
            widths = (usual, *widths)
    return replace(dialect, widths=widths, columns=len(names))


def _row_at(head: Head, at: int) -> Row:
    if not head.lines:
        raise BadFileError("its settings skip every line of it. Check that it is the right file.")
    if not head.rows:
        line, reason, _ = head.lines[0]
        raise BadFileError(f"on line {line}, {reason}. Fix the file and drop it again.")
    return head.rows[at]


def _is_data(row: Row, width: int) -> bool:
    values = sum(1 for cell in row.cells if VALUE.fullmatch(cell))
    return values >= 2 and len(row.filled) > max(2, width / 2)
