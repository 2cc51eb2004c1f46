"""The one reader of tables: delimited text and workbooks, as people save them.

docs/tables.md says what it accepts. It raises BadFileError, without the file's name, for a file
that is not a table.
"""

from collections.abc import Iterator

from loaders.doubts import Doubt as Doubt
from loaders.doubts import Fix as Fix
from loaders.errors import BadFileError as BadFileError
from loaders.formats.ahead import ahead
from loaders.formats.delimited import declared, from_nested, from_text, rows
from loaders.formats.detect import format_of
from loaders.records import InputFile, RawBatch, RawTable
from loaders.settings.schema import changed as changed
from loaders.settings.schema import in_yaml as in_yaml
from loaders.settings.schema import settings_of as settings_of
from loaders.settings.schema import updated as updated
from loaders.settings.schema import yaml_list as yaml_list
from loaders.settings.schema import yaml_pairs as yaml_pairs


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

    A user's source also takes several sheets, and the formats of `structured`.
    """
    if not table.is_shipped and format_of(file):
        batches = from_nested.read(file, table, table.spec)
    else:
        wanted = declared.Declared(table, header_optional, optional_columns)
        batches = from_text.read(file, wanted, comment, rest)
    return ahead(batches) if file.size > rows.BLOCK_LENGTH else batches
