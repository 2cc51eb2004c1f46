"""The one reader of tables: delimited text and workbooks, as people save them.

docs/tables.md says what it accepts. It raises BadFileError, without the file's name, for a file
that is not a table.
"""

from collections.abc import Iterator

from loaders.formats import nested
from loaders.formats.ahead import ahead
from loaders.formats.delimited import declared, from_nested, from_text, rows
from loaders.records import InputFile, RawBatch, RawTable


def read(
    file: InputFile,
    table: RawTable,
    *,
    header_optional: bool = False,
    optional_columns: int = 0,
    comment: str | None = None,
    rest: str | None = None,
) -> Iterator[RawBatch]:
    """The typed rows of those declared columns that the file has, and a Reject for each other row.

    With `header_optional`, a file with no header has the declared columns in order, less up to
    `optional_columns` at the end. Lines that start with `comment` are skipped. A file that
    lacks the column `rest` gets its undeclared cells there, as a JSON object.

    A user's source also takes several sheets, and the formats of `nested`.
    """
    if table.rules and nested.format_of(file):
        batches = from_nested.read(file, table, table.rules)
    else:
        wanted = declared.Declared(table, header_optional, optional_columns)
        batches = from_text.read(file, wanted, comment, rest)
    return ahead(batches) if file.size > rows.BLOCK_LENGTH else batches
