"""The date order and the decimal mark, where a file's own values leave them open."""

import os
from collections.abc import Sequence

from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError, UsageError
from loaders.records import InputFile
from loaders.settings import SourceSpec
from loaders.settings.schema import settings_of

# For a loader that has no declared table to hold these settings.
FROM_ENVIRONMENT = SourceSpec(environment=True)


def answer(file: InputFile, spec: SourceSpec, key: str) -> str:
    """The value of this setting, or "". A file keeps the one that it was first read with."""
    today, choices = getattr(spec, key), settings_of(SourceSpec)[key].choices
    if spec.environment and not today:
        today = os.environ.get(_variable(key), "").strip().lower()
    if (value := file.setting(key, today)) not in ("", *choices):
        raise UsageError(
            f"{_variable(key)} is {value!r}. Set it to {' or '.join(map(repr, choices))}."
        )
    return value


def unanswered(cause: str, fixes: Sequence[Fix], spec: SourceSpec) -> BadFileError:
    if not spec.environment:
        return Doubt(cause, fixes)
    ways = [
        f"{fix.when}, set `{_variable(key)}={value}`"
        for fix in fixes
        for key, value in fix.settings.items()
    ]
    ways[0] += " and run `filemart reload --quarantined`"
    return BadFileError(f"{cause} {'. '.join(ways)}.")


def _variable(key: str) -> str:
    return f"FILEMART_{key.upper()}"
