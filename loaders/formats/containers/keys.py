"""The secrets that open files. They come only from the environment, and are never quoted."""

import os

from loaders.errors import BadFileError

ZIP_PASSWORD = "FILEMART_ZIP_PASSWORD"
PGP_KEY = "FILEMART_PGP_KEY"
PGP_PASSPHRASE = "FILEMART_PGP_PASSPHRASE"


class LockedError(BadFileError):
    """The file may well be sound, but the environment lacks what opens it."""

    def __init__(self, cause: str, variable: str, area: str, value: str) -> None:
        super().__init__(cause, variable, area, value)
        own = f"{variable}_{area.upper()} or " if area else ""
        self._said = f"{cause} Set {own}{variable} to {value}."

    def __str__(self) -> str:
        return self._said


def secret(variable: str, area: str) -> str:
    """A source's own variable comes before the one for all sources."""
    return os.environ.get(f"{variable}_{area.upper()}") or os.environ.get(variable, "")
