"""A folder on an FTP server."""

import ftplib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from filemart.lake.storage.listing import Child, Listing, walk
from filemart.lake.storage.remote.server import Info, Server


class Ftp(Server):
    def connect(self) -> Any:
        return self.from_fsspec()

    def matching(self, pattern: str) -> Listing:
        listed: dict[str, Info] = {}

        def children(folder: str) -> Iterator[Child]:
            with self.requests():
                found = self.filesystem.ls(self.path(folder))
                if not found:  # fsspec lists a closed folder as an empty one
                    self.filesystem.ftp.cwd(self.path(folder))
                    self.filesystem.ftp.dir(lambda line: None)
            for info in found:
                name = info["name"].rpartition("/")[2]
                listed[folder + name] = info
                yield Child(name, info["type"] == "directory")

        return walk(pattern, children, lambda key: self.stored(key, listed[key]), "")

    def modified(self, info: Info) -> float:
        time = info["modify"]
        if not time[:14].isdecimal():  # a server with no MLSD lists times as `ls` does
            with self.requests(), suppress(ftplib.error_perm):
                time = self.filesystem.ftp.sendcmd(f"MDTM {info['name']}")[4:]
        with suppress(ValueError):
            return datetime.strptime(time[:14], "%Y%m%d%H%M%S").replace(tzinfo=UTC).timestamp()
        return 0
