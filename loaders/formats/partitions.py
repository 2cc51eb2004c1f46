"""Folders named `name=value`, in which Hive, Spark and DuckDB keep a column's value."""

from urllib.parse import unquote

from loaders.formats.headers import key
from loaders.records import InputFile, RawTable

_NULL = "__HIVE_DEFAULT_PARTITION__"
_OF_A_DATE = {"year", "month", "day"}


def of(file: InputFile) -> dict[str, str | None]:
    pairs = (folder.partition("=") for folder in file.folders)
    return {
        unquote(name): None if value in ("", _NULL) else unquote(value)
        for name, sign, value in pairs
        if name and sign
    }


def unread(file: InputFile, table: RawTable) -> list[str]:
    """The names of those that no column stands for. Three of them may make the file's date."""
    known = {
        key(name)
        for column in table.columns
        for name in (column.name, column.folder, *column.aliases)
    }
    origins = {column.origin for column in table.columns}
    if any(column.pattern for column in table.columns):  # which may take any of them
        return []
    known |= _OF_A_DATE if "file_date" in origins and of(file).keys() >= _OF_A_DATE else set()
    return [name for name in of(file) if key(name) not in known]
