"""Files at an fsspec URL, to be read only. Credentials come from the environment alone."""

import os
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from typing import BinaryIO, cast

from filemart.lake.storage.base import Stored
from filemart.lake.storage.listing import Listing
from filemart.lake.storage.remote.ftp import Ftp
from filemart.lake.storage.remote.http import Http
from filemart.lake.storage.remote.s3 import S3
from filemart.lake.storage.remote.server import Server
from filemart.lake.storage.remote.sftp import Sftp

_SERVERS = {"s3": S3, "s3a": S3, "sftp": Sftp, "ssh": Sftp, "ftp": Ftp, "http": Http, "https": Http}


@dataclass(frozen=True)
class Remote:
    """Workers are sent this, and each makes a connection of its own."""

    area: str  # variables that end with its name go before the general ones
    folder: str
    query: str = ""  # for HTTP, with its question mark

    def url(self, key: str) -> str:
        return f"{self.folder}/{key}{self.query}"

    def steps(self, key: str) -> list[str]:
        """A file's folders and name, as people would write them."""
        return self._server.steps(key)

    def is_file(self, key: str) -> bool:
        return self._server.is_file(key)

    def matching(self, pattern: str) -> Listing:
        return self._server.matching(pattern)

    def only(self, key: str) -> Listing:
        return Listing([self._server.describe(key)])

    def stat(self, key: str) -> Stored | None:
        return self._server.stat(key)

    def is_being_written(self, key: str) -> bool:
        return False

    def open(self, key: str) -> BinaryIO:
        """Downloaded whole, so that a broken connection is this file's failure and no other's."""
        with tempfile.TemporaryDirectory() as folder:
            self._server.download(key, path := os.path.join(folder, "file"))
            copy = tempfile.TemporaryFile()  # noqa: SIM115
            with open(path, "rb") as file:  # Windows cannot delete it while it is open
                shutil.copyfileobj(file, copy)
        copy.seek(0)
        return cast(BinaryIO, copy)

    @property
    def _server(self) -> Server:
        return server(self)


@cache
def server(place: Remote) -> Server:
    kind = _SERVERS.get(place.folder.partition("://")[0].lower(), Server)
    return kind(place.area, place.folder, place.query)
