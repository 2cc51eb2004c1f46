"""Failures of the machine, such as a full disk, as errors of filemart's that name the cause."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from loaders.errors import FilemartError


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if cause := _cause(error):
            raise FilemartError(
                f"{cause} Nothing is lost: put that right and run the command again."
            ) from error
        raise


def _cause(error: Exception) -> str | None:
    duckdb = sys.modules.get("duckdb")  # slow to import, and `load` has no use for it
    if isinstance(error, OSError) and error.strerror:
        # A draft's name means nothing to people, and nor does Windows' prefix for a long path.
        name = re.sub(
            r"^\\\\\?\\(?:UNC(\\))?", r"\1\1", str(error.filename2 or error.filename or "")
        )
        return f"{name}: {error.strerror}." if name else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "Out of memory."
    if not (isinstance(error, OSError) or (duckdb and isinstance(error, duckdb.Error))):
        return None
    if "Out of Memory" in str(error):
        return "DuckDB ran out of memory, which FILEMART_MEMORY_LIMIT sets."
    return f"{str(error).rstrip('.')}."
