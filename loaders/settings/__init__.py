"""Every setting of a source and of its columns, declared once.

A field here reaches the sources file, the options and help of `filemart add`, and
docs/settings.md. Its name is its key in YAML, and its annotation gives the values that it takes.
"""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

import pyarrow as pa

from loaders.settings import parsers, schedule
from loaders.settings.parsers import NONE, UNPIVOTED, Need
from loaders.settings.schema import names, setting

__all__ = ["ARROW_TYPES", "NONE", "UNPIVOTED", "Column", "Need", "SourceSpec", "arrow_type"]

ARROW_TYPES = {
    "varchar": pa.string(),
    "integer": pa.int32(),
    "bigint": pa.int64(),
    "double": pa.float64(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us"),  # UTC, without a zone: the one form all engines share
}
_DECIMAL = re.compile(r"decimal\((\d+), ?(\d+)\)")


@dataclass(frozen=True, kw_only=True)
class SourceSpec:
    """How the files of one table are found, read and related to each other."""

    inbox: tuple[str, ...] = setting(
        (),
        "A folder or URL whose files are read in place.",
        option="GLOB",
        level="source",
        parse=parsers.inboxes,
        verbatim=True,
        secret=True,
        rereads=False,
    )
    encoding: str = setting(
        "",
        "The encoding of text files that are not Unicode, such as `cp1250`.",
        option="NAME",
        level="source",
        parse=parsers.encoding,
    )
    signer: tuple[str, ...] = setting(
        (),
        "Fingerprints of PGP keys. A file that none of them has signed is quarantined.",
        option="FINGERPRINT",
        level="source",
        parse=parsers.fingerprints,
        rereads=False,
    )
    expect: str = setting(
        "",
        "Deadlines, in its `time_zone`. A new file must come before each one.",
        option="CRON",
        level="source",
        parse=schedule.checked,
        verbatim=True,
        rereads=False,
    )
    keep_originals: str = setting(
        "",
        "The age, in days or hours, at which originals are deleted, quarantined ones too. Their "
        "rows stay.",
        option="90d",
        level="source",
        parse=parsers.age,
        rereads=False,
    )

    # How files relate.
    mode: Literal["", "append", "merge", "replace", "snapshot"] = setting(
        "",
        "What each file holds. By default `merge` with a key, and otherwise `append`.",
        option="",
    )
    key: tuple[str, ...] = setting((), "The columns that make two rows the same.", option="A,B")
    latest_by: str = setting(
        "", "In `merge`, the column by which a later row wins; `load_id` for arrival.", "COLUMN"
    )
    per: tuple[str, ...] = setting(
        (),
        "In `replace`, the columns, from the rows or the path, that name a period. In `snapshot`, "
        "the columns from the path that name a part of the table.",
        "A,B",
    )
    deleted_when: str = setting(
        "",
        "In `merge`, a latest row for which this is true removes its key.",
        option="SQL",
        verbatim=True,
        rereads=False,
    )
    same_name: Literal["", "adds", "replaces"] = setting(
        "", "In `append`, what other content under a loaded path does.", option=""
    )
    overlap: Literal["", "skip", "keep"] = setting(
        "", "In `append`, what to do with rows that an earlier file has.", option=""
    )

    # Where the records are.
    table: tuple[str, ...] = setting(
        (),
        "Which of a file's tables: a zip's member, a sheet, a list, or a block of lines by its "
        "first headers. `*` stands for any text. `add` also takes a number from its list.",
        option="N|NAME",
        verbatim=True,
    )
    sheet: str = setting("", "The one sheet of a workbook to read.", option="NAME")
    columns: str = setting(
        "",
        "Of tables that stand side by side, the columns of one, as `A:D` or `E:`.",
        option="A:D",
        parse=parsers.columns,
    )
    records: str = setting(
        "",
        "The path to the records of JSON or XML. A dot is the file; `A.*` is A's members.",
        "A.B",
    )
    list_path: str = setting("", "The path of the list whose items this table holds.", key="list")
    delimiter: str = setting(
        "",
        "What separates fields, or `none`. By default, what suits each file.",
        option="CHAR",
        parse=parsers.delimiter,
        verbatim=True,
    )
    quote: str = setting(
        "",
        'What encloses a field, or `none`. By default `"`.',
        "CHAR",
        parse=parsers.sign,
        verbatim=True,
    )
    escape: str = setting(
        "",
        "What makes plain text of the quote or delimiter after it, such as a backslash.",
        option="CHAR",
        parse=parsers.sign,
        verbatim=True,
    )
    comment: str = setting("", "What starts the lines that are comments.", "TEXT", verbatim=True)
    ragged: bool = setting(False, "Whether rows may be shorter or longer than the header.", "")
    widths: tuple[int, ...] = setting(
        (),
        "In fixed-width text, each field's number of characters.",
        "1,8,12",
        parse=parsers.widths,
    )
    names: tuple[str, ...] = setting((), "The headers of files that have none.", option="A,B,C")
    header: bool = setting(True, "Whether files have a header. Without one, columns go by order.")
    header_rows: Literal[1, 2, 3, 4] = setting(1, "How many lines are joined to make the header.")
    optional_fields: int = setting(
        0, "How many of the last columns a row may leave out.", within=range(1, 1000)
    )
    only: tuple[str, ...] = setting(
        (),
        "Lines that match none of these are skipped.",
        "REGEX",
        parse=parsers.patterns,
        verbatim=True,
    )
    skip: tuple[str, ...] = setting(
        (), "Lines that match are skipped.", "REGEX", parse=parsers.patterns, verbatim=True
    )
    keep: tuple[str, ...] = setting(
        (),
        "Lines that match are records, though they look like totals. `add` asks nothing of them.",
        option="REGEX",
        parse=parsers.patterns,
        verbatim=True,
    )
    control: tuple[str, ...] = setting(
        (),
        "A line that states the count of records, in the group `rows`, or a column's sum, in a "
        "group of its name. A file is quarantined if that is missing or wrong.",
        option="REGEX",
        parse=parsers.controls,
        verbatim=True,
    )
    totals: Literal["", "check", "skip", "keep"] = setting(
        "",
        "What to do with rows that sum others. `check` skips them, and gives a finding if the "
        "last is missing or does not add up.",
        option="",
    )
    footer: tuple[str, ...] | Literal[False] = setting(
        (),
        "Patterns for the first line of notes below the table, or `false` if there are none.",
        parse=lambda given: given is not False and names(given),
    )
    ignore: tuple[str, ...] = setting(
        (), 'Columns, lists and sheets to leave out; `"*"` for all that are not declared.'
    )
    rest: str = setting(
        "", "A column that takes the undeclared cells as JSON, in files that leave it empty."
    )

    # What the cells mean.
    unpivot: str = setting(
        "",
        "Columns whose headers match become rows of NAME and `value`. NAME has the header, or "
        "the pattern's first group.",
        option="NAME=REGEX",
        parse=parsers.unpivot,
        verbatim=True,
    )
    missing: tuple[str, ...] = setting(
        (),
        "A mark for no number or date, such as `:` or `Pending`.",
        "TEXT",
        parse=parsers.marks,
        verbatim=True,
    )
    time_zone: str = setting(
        "",
        "The zone of times that have no offset. Times are stored in UTC.",
        "ZONE",
        parse=parsers.zone,
    )
    check: tuple[str, ...] = setting(
        (), "DuckDB's SQL. A row for which it is false is rejected.", "SQL", verbatim=True
    )
    merged: Literal["", "each", "once"] = setting(
        "", "Whether a number merged over a workbook's rows is in each, or counts once.", option=""
    )
    decimal_mark: Literal["", ".", ","] = setting(
        "", "The decimal mark, for files whose numbers do not show it.", option=""
    )
    date_order: Literal["", "dmy", "mdy"] = setting(
        "",
        "Whether 1/2/2024 starts with the day or the month. A file that proves the other is "
        "quarantined.",
        option="",
    )
    year_first: bool = setting(False, "Whether 24.03.15 is 15 March 2024.", option="")
    last_year: int = setting(
        0, "The latest year that 1/2/55 may mean.", option="YEAR", within=range(1900, 2201)
    )
    dotnet_dates: bool = setting(
        False,
        "Whether `6/5/2014 1:02:03 PM` has the month first, unless its file proves otherwise.",
    )
    environment: bool = setting(
        False, "Whether `FILEMART_DATE_ORDER` and `FILEMART_DECIMAL_MARK` settle what is left open."
    )
    coerce: bool = setting(
        False, "Whether `007` may be read as 7, and a date may lose its time of day."
    )
    name_date_order: Literal["", "dmy", "mdy"] = setting(
        "", "Whether the date in a file's name starts with the day or the month."
    )
    dates_in_name: int = setting(
        1,
        "In `replace` and `snapshot`, how many dates a file's name holds. Files go by the last.",
        option="N",
        within=range(1, 10),
    )
    needs: tuple[Need, ...] = setting(
        (),
        "What every file and row must have, each as `{what: date, columns: [a, b], advice: ...}`.",
        parse=parsers.needs,
        rereads=False,  # the table's own needs, which include its key, are in the digest
    )

    # Personal data.
    drop: tuple[str, ...] = setting(
        (), "Columns whose values are never stored in the lake.", "COLUMN", verbatim=True
    )
    hash: tuple[str, ...] = setting(
        (),
        "Columns that are stored as an HMAC under `FILEMART_HASH_KEY`.",
        option="COLUMN",
        verbatim=True,
    )

    extra: dict[str, Any] = field(default_factory=dict, compare=False)  # other keys of its meta

    @property
    def private(self) -> tuple[str, ...]:
        return (*self.drop, *self.hash)

    @property
    def unpivot_name(self) -> str:
        """The column that tells apart the rows that one line becomes."""
        return self.unpivot.partition("=")[0]


@dataclass(frozen=True)
class Column:
    """A raw column, as the sources file declares it."""

    name: str
    data_type: str
    aliases: tuple[str, ...] = setting(
        (), "Other headers, the best first. `../` starts a member outside the records."
    )
    spelling: Literal[
        "", "accounting", "clock", "either_mark", "flag", "hours", "id", "json", "padded"
    ] = setting(
        "",
        "A form of its type. `accounting` reads `(5)` and `5-` as -5, `clock` 7:05 as 705, `flag` "
        "yes as 1, `padded` 007 as 7, `hours` 37:30 as 37.5, and `either_mark` both 1,5 and 1.5. "
        "`id` rejects `1.2E+17`, and `json` all but objects. An empty value is the plain form.",
        option="SPELLING",
    )
    beside: str = setting(
        "",
        "The column, with `from: beside`, that takes what stands beside this number or date.",
        option="NAME",
    )
    implied_decimals: int = setting(
        0,
        "How many of its last digits are decimals: with 2, `001250` is 12.50.",
        option="N",
        within=range(1, 13),
    )
    symbol: str = setting("", "Its one currency, or `%`, which every value must then have.")
    parts: tuple[tuple[str, ...], ...] = setting(
        (),
        "The headers of a date that is given as year, month and day.",
        parse=lambda given: tuple(map(names, given)),
    )
    origin: Literal[
        "", "file_date", "path", "sheet", "position", "parent_position", "beside", "sql"
    ] = setting(
        "",
        "Where its values come from, if files have no header for it. With `sql`, its `clean` works "
        "them out from the other columns.",
        key="from",
    )
    pattern: str = setting(
        "",
        "With `from: path`, the regular expression that finds it there.",
        parse=parsers.pattern,
        verbatim=True,
    )
    folder: str = setting("", "With `from: path`, the name of the `name=value` folder that has it.")
    optional: bool = setting(False, "Whether a file may lack it.")
    history: bool = setting(True, "With `false`, rows that differ only in it are equal.")
    clean: str = setting(
        "",
        "DuckDB's SQL for the column's value, as `upper(sku)`. It applies before keys are matched.",
        option="SQL",
        verbatim=True,
    )

    extra: dict[str, Any] = field(default_factory=dict, compare=False)  # other keys of its meta

    def __hash__(self) -> int:
        return hash(self.name)  # columns key the reader's caches, which each file asks many times

    @property
    def arrow_type(self) -> pa.DataType:
        return arrow_type(self.data_type)

    @property
    def is_from_path(self) -> bool:
        """Whether a file's name or folders give its value."""
        return self.origin in ("path", "file_date")

    @property
    def is_number(self) -> bool:
        return self.data_type.startswith(("integer", "bigint", "double", "decimal"))


def arrow_type(data_type: str) -> pa.DataType | None:
    """None for a type that a raw column cannot have."""
    if (match := _DECIMAL.fullmatch(data_type)) and int(match[2]) < int(match[1]) <= 38:
        return pa.decimal128(int(match[1]), int(match[2]))
    return ARROW_TYPES.get(data_type)
