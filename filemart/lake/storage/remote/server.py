"""A folder on any server that fsspec knows. Subclasses add what is particular to a protocol."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from typing import Any

from filemart.lake.storage.base import Stored, UnavailableError, UnreachableError
from filemart.lake.storage.listing import Listing
from loaders.errors import FilemartError

TIMEOUT_SECONDS = 30

Info = dict[str, Any]  # what fsspec knows of a file

_TIMES = ("LastModified", "mtime", "last_modified", "updated")
_TAGS = ("ETag", "etag", "modify", "Last-Modified")


class Server:
    secrets: tuple[str, ...] = ()  # the variables whose values no message may quote

    def __init__(self, area: str, folder: str, query: str = "") -> None:
        self.area, self.folder, self.query = area, folder, query
        self.protocol = folder.partition("://")[0]

    def setting(self, name: str) -> str | None:
        return os.environ.get(f"{name}_{self.area.upper()}") or os.environ.get(name) or None

    @cached_property
    def filesystem(self) -> Any:
        return self.connect()

    def connect(self) -> Any:
        # Left to themselves, the clouds' clients would try this machine's identity.
        if not self.fsspec().config.conf.get(self.protocol):
            raise FilemartError(f"give fsspec its credentials, in FSSPEC_{self.protocol.upper()}")
        return self.from_fsspec()

    def fsspec(self) -> Any:
        try:
            import fsspec
        except ModuleNotFoundError:
            raise FilemartError(f"install fsspec, and its package for {self.protocol}") from None
        return fsspec

    def from_fsspec(self) -> Any:
        fsspec = self.fsspec()
        return fsspec.url_to_fs(self.folder, use_listings_cache=False, skip_instance_cache=True)[0]

    def path(self, key: str) -> str:
        return f"{self.filesystem._strip_protocol(self.folder).rstrip('/')}/{key}"

    def steps(self, key: str) -> list[str]:
        return key.split("/")

    def info(self, key: str) -> Info:
        return dict(self.filesystem.info(self.path(key)))

    def is_file(self, key: str) -> bool:
        # Rights may be given on a folder's contents alone. If there are none, listing it says so.
        with self.requests():
            self.path(key)  # a refused login is no answer
            with suppress(FileNotFoundError, PermissionError):
                return bool(self.info(key)["type"] == "file")
        return False

    def matching(self, pattern: str) -> Listing:
        with self.requests():
            found = self.filesystem.glob(self.path(pattern or "**"), detail=True)
            listing = Listing(may_be_mistyped=not found and not self.exists())
            for name, info in found.items():
                if info["type"] == "file" and not name.endswith("/"):
                    key = name.removeprefix(self.path(""))
                    listing.files.append(
                        self.stored(key, info if version(info) else self.info(key))
                    )
            return listing

    def exists(self) -> bool:
        """Whether the folder is there. A glob says nothing of one that is missing or closed."""
        self.filesystem.ls(self.path(""))
        return True

    def describe(self, key: str) -> Stored:
        with self.requests():
            return self.stored(key, self.info(key))

    def stat(self, key: str) -> Stored | None:
        with self.requests(), suppress(FileNotFoundError):
            info = self.info(key)
            return self.stored(key, info) if version(info) else None
        return None

    def stored(self, key: str, info: Info) -> Stored:
        if not version(info):
            raise UnreachableError(f"its server does not say when {key} changes")
        return Stored(
            key, info["size"] or 0, self.modified(info), f"{info['size']}-{version(info)}"
        )

    def modified(self, info: Info) -> float:
        return _seconds(info)

    def download(self, key: str, target: str) -> None:
        with self.requests():
            self.filesystem.get_file(self.path(key), target)

    @contextmanager
    def requests(self) -> Iterator[None]:
        """Turn the errors of a client library, which each has its own of, into filemart's."""
        try:
            yield
        except (FilemartError, MemoryError, UnavailableError, UnreachableError):
            raise
        except Exception as error:
            if not isinstance(error, FileNotFoundError | PermissionError):
                vars(self).pop("filesystem", None)  # the next request connects anew
            cause = self.explain(error)
            for secret in filter(None, map(self.setting, self.secrets)):
                cause = cause.replace(secret, "***")
            raise UnreachableError(" ".join(cause.split())[:500]) from None

    def explain(self, error: BaseException) -> str:
        if isinstance(error, FileNotFoundError):
            return "it is not there"
        return str(getattr(error, "strerror", None) or error).rstrip(". ") or type(error).__name__


def version(info: Info) -> str:
    """The ledger holds these, so to spell one differently would have its file read again."""
    return "-".join(str(each) for each in (_seconds(info), *map(info.get, _TAGS)) if each)


def _seconds(info: Info) -> int:
    """Whole ones, since a listing may be finer than a look at one file."""
    time = next((info[name] for name in _TIMES if name in info), 0)
    time = datetime.fromisoformat(time) if isinstance(time, str) else time
    return int(time.timestamp() if isinstance(time, datetime) else time)
