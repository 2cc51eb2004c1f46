"""Which of a file's columns are the declared ones."""

import re
from collections.abc import Sequence
from functools import lru_cache

from loaders.errors import BadFileError
from loaders.records import RawTable

_PUNCTUATION = re.compile(r"[\W_]+")

# For each declared column that the file has: where it is, or where its year, month and day are.
Places = dict[str, tuple[int, ...]]


@lru_cache(maxsize=4096)
def key(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return _PUNCTUATION.sub("", header).casefold()


def known_keys(table: RawTable) -> set[str]:
    return {
        key(name)
        for column in table.columns
        for names in ((column.name,), column.aliases, *column.parts)
        for name in names
    }


def find(headers: Sequence[str], names: Sequence[str]) -> int | None:
    """Where the best of these names stands."""
    keys = list(map(key, headers))
    return next((keys.index(key(name)) for name in names if key(name) in keys), None)


def places(headers: Sequence[str], table: RawTable) -> Places:
    """Find the table's columns. Raises BadFileError if one that it needs is missing."""
    found: Places = {}
    for column in table.columns:
        parts = [find(headers, names) for names in column.parts]
        if (place := find(headers, (column.name, *column.aliases))) is not None:
            found[column.name] = (place,)
        elif parts and None not in parts:
            found[column.name] = tuple(part for part in parts if part is not None)
    for need in table.needs:
        if found.keys().isdisjoint(need.columns):
            raise BadFileError(f"no {need.what}. {need.advice}".strip())
    if not found:
        expected = ", ".join(column.name for column in table.columns[:10])
        raise BadFileError(f"it has none of the expected columns ({expected}). Check its header.")
    return found
