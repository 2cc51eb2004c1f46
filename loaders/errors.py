"""What can go wrong, sorted by who has to act. Each message names the cause and the next step."""

from collections.abc import Iterator
from contextlib import contextmanager


class FilemartError(Exception):
    """The command cannot go on."""

    exit_status = 1


class UsageError(FilemartError):
    """The call or a setting is wrong."""

    exit_status = 2


class BadFileError(FilemartError):
    """One file cannot be read. It is quarantined with this reason, and the others load."""


class NotReadError(FilemartError):
    """A sound file that the area has no use for. It is archived and fails nothing."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into the one line that says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise FilemartError(
            f"This needs the {extra} extra: run pip install '.[{extra}]' in filemart's checkout."
        ) from error
