"""The setting `table`: names that lead to one of a file's tables, the outermost first.

A zip's member takes the first name if it matches. What is left names a sheet, a list in JSON or
XML, or a block of lines. A name that nothing takes holds the file.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from loaders.errors import NotReadError
from loaders.records import InputFile

ALL = "*"


def within(file: InputFile, names: Sequence[str]) -> tuple[str, ...]:
    """The names that are left for what the file holds. Raises NotReadError for another member."""
    if is_other_member(file, names):
        raise NotReadError(f"the source reads the member {names[0]}")
    # A member may also be dropped unzipped.
    is_file_name = names and (file.packed_in or "." in names[0] or names[0] == ALL)
    is_file_name = is_file_name and not names[0].endswith(".*")  # the members of a JSON object
    return tuple(names[1:] if is_file_name and matches(_path(file), names[0]) else names)


def is_other_member(file: InputFile, names: Sequence[str]) -> bool:
    """Only beside the member that is meant, so that a zip without it does not pass unnoticed."""
    return bool(names) and _has(file.beside, names[0]) and not matches(_path(file), names[0])


def matches(path: str, pattern: str) -> bool:
    """In any case, and below any folders."""
    path, pattern = path.casefold(), pattern.casefold().replace("[", "[[]")
    return fnmatchcase(path, pattern) or fnmatchcase(path, f"*/{pattern}")


def _path(file: InputFile) -> str:
    return "/".join((*file.folders, file.name))


@lru_cache(maxsize=8)
def _has(paths: frozenset[str], pattern: str) -> bool:
    return any(matches(path, pattern) for path in paths)
