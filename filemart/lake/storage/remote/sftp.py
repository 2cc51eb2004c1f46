"""A folder on an SFTP server whose key is known."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, cast
from urllib.parse import unquote, urlsplit

from filemart.lake.storage.base import Stored
from filemart.lake.storage.listing import DANGLING, Child, Listing, walk
from filemart.lake.storage.remote.server import TIMEOUT_SECONDS, Info, Server
from loaders.errors import FilemartError, needs_extra


class Sftp(Server):
    secrets = ("FILEMART_SFTP_PASSWORD",)

    def connect(self) -> Any:
        with needs_extra("sftp"):
            import paramiko
            from fsspec.implementations.sftp import SFTPFileSystem
        password = self.setting("FILEMART_SFTP_PASSWORD")
        key_file = self.setting("FILEMART_SFTP_KEY_FILE")
        known_hosts = self.setting("FILEMART_SFTP_KNOWN_HOSTS")
        if not (password or key_file):
            raise FilemartError("set FILEMART_SFTP_PASSWORD or FILEMART_SFTP_KEY_FILE")
        for file in filter(None, (key_file, known_hosts)):
            if not Path(file).is_file():
                raise FilemartError(f"there is no file {file[:100].splitlines()[0]}")
        logging.getLogger("paramiko").addHandler(logging.NullHandler())  # or it prints tracebacks
        address = urlsplit(self.folder)

        class KnownServer(SFTPFileSystem):  # type: ignore[misc]
            def _connect(self) -> None:
                """fsspec's own would hand the password to any server that answers."""
                self.client = paramiko.SSHClient()
                with tempfile.TemporaryDirectory() as folder:
                    usable = Path(folder, "known_hosts")
                    usable.write_text("\n".join(_usable_lines(known_hosts)))
                    self.client.load_system_host_keys(str(usable))
                self.client.connect(
                    self.host,
                    address.port or 22,
                    address.username and unquote(address.username),
                    password=None if key_file else password,
                    key_filename=key_file,
                    passphrase=password,
                    allow_agent=False,
                    look_for_keys=False,
                    timeout=TIMEOUT_SECONDS,
                )
                self.ftp = self.client.open_sftp()
                cast(paramiko.Channel, self.ftp.get_channel()).settimeout(TIMEOUT_SECONDS)

        return KnownServer(address.hostname, skip_instance_cache=True)

    def path(self, key: str) -> str:
        return super().path(key).rstrip("/") or "/"

    def matching(self, pattern: str) -> Listing:
        listed: dict[str, Info] = {}

        def children(folder: str) -> Iterator[Child]:
            with self.requests():
                for info in self.filesystem.ls(self.path(folder), detail=True):
                    name, target = info["name"].rpartition("/")[2], None
                    if info["type"] == "link":
                        with suppress(OSError):  # it leads nowhere, or in a circle
                            info = self.info(folder + name)
                            target = self.filesystem.ftp.normalize(info["name"])
                    listed[folder + name] = info
                    yield Child(name, info["type"] == "directory", target)

        def stat(key: str) -> Stored:
            if listed[key]["type"] == "link":
                raise FileNotFoundError(DANGLING)
            return self.stored(key, listed[key])

        with self.requests():
            root = self.filesystem.ftp.normalize(self.path(""))
        return walk(pattern, children, stat, root)

    def explain(self, error: BaseException) -> str:
        cause = super().explain(error)
        if "known_hosts" in cause:
            cause += (
                ". A @cert-authority line or a revoked key does not count. Check the server's own "
                "key and add it, or set FILEMART_SFTP_KNOWN_HOSTS"
            )
        return cause


def _usable_lines(known_hosts: str | None) -> Iterator[str]:
    """paramiko refuses a whole file for one line that it cannot read, such as @cert-authority."""
    from paramiko.hostkeys import HostKeyEntry

    path = Path(known_hosts or Path.home() / ".ssh/known_hosts")
    text = path.read_text("ascii", errors="ignore") if path.exists() else ""
    lines = [line.split() for line in text.splitlines()]
    revoked = {words[3] for words in lines if len(words) > 3 and words[0] == "@revoked"}
    for words in lines:
        if len(words) > 2 and not words[0].startswith(("@", "#")) and words[2] not in revoked:
            with suppress(Exception):  # each kind of key has errors of its own
                HostKeyEntry.from_line(line := " ".join(words[:3]))
                yield line
