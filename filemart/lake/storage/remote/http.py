"""A file on a web server, or the files that its index pages link to."""

import base64
import hashlib
import html
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from filemart.lake.storage.base import Stored
from filemart.lake.storage.listing import Child, Listing, walk
from filemart.lake.storage.remote.server import TIMEOUT_SECONDS, Info, Server, version
from loaders.errors import needs_extra

# A server may take this long to make an export. A download that keeps coming has no limit.
SILENCE_SECONDS = 300


class Http(Server):
    secrets = ("FILEMART_HTTP_USER", "FILEMART_HTTP_QUERY")

    def setting(self, name: str) -> str | None:
        """Only the area's own, since a general one would be sent to every site."""
        return os.environ.get(f"{name}_{self.area.upper()}") or None

    def connect(self) -> Any:
        with needs_extra("http"):
            import aiohttp
            from fsspec.implementations.http import HTTPFileSystem
        options = dict(self.fsspec().config.conf.get(self.protocol, {}))
        timeout = aiohttp.ClientTimeout(sock_connect=TIMEOUT_SECONDS, sock_read=SILENCE_SECONDS)
        options["client_kwargs"] = {"timeout": timeout, **options.get("client_kwargs", {})}
        if user := self.setting("FILEMART_HTTP_USER"):
            login = base64.b64encode((user if ":" in user else f"{user}:").encode()).decode()
            options["headers"] = {**options.get("headers", {}), "Authorization": f"Basic {login}"}
        if query := self.setting("FILEMART_HTTP_QUERY"):
            options["params"] = parse_qsl(query.removeprefix("?"), keep_blank_values=True)
        options |= {"use_listings_cache": False, "skip_instance_cache": True}
        return HTTPFileSystem(**options)

    def path(self, key: str) -> str:
        return f"{self.folder}/{key}{self.query}"

    def steps(self, key: str) -> list[str]:
        steps = key.partition("?")[0].strip("/").split("/")
        return [unquote(step).replace("/", "_") or "index" for step in steps]

    def info(self, key: str) -> Info:
        try:
            return super().info(key)
        except FileNotFoundError as error:  # fsspec says this of every failure
            if error.__cause__ and getattr(error.__cause__, "status", None) != 404:
                raise error.__cause__ from None
            raise

    def is_file(self, key: str) -> bool:
        """A server redirects a folder's address to one that ends in a slash."""
        with self.requests():
            info = self.info(key)
        return not (info.get("mimetype") == "text/html" and urlsplit(info["url"]).path[-1:] == "/")

    def matching(self, pattern: str) -> Listing:
        def children(folder: str) -> Iterator[Child]:
            page = f"{self.folder}/{folder}"
            with self.requests():
                links = map(html.unescape, self.filesystem.ls(page, detail=False))
            names = (link.removeprefix(page).removeprefix("./").partition("#")[0] for link in links)
            for name in dict.fromkeys(names):
                # Index pages also link to their own other orders, and to people.
                if name.strip("/") and not re.match(r"\?|mailto:|javascript:|\w+://", name):
                    shown = "/".join(self.steps(name))
                    yield Child(name.rstrip("/"), name.endswith("/"), shown=shown)

        return walk(unquote(pattern), children, self.describe, "")

    def stored(self, key: str, info: Info) -> Stored:
        if version(info):
            return super().stored(key, info)
        # An export that is made on request has no time or tag, so only its content can tell.
        with tempfile.TemporaryDirectory() as folder:
            self.download(key, copy := os.path.join(folder, "file"))
            with open(copy, "rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            return Stored(key, os.path.getsize(copy), 0, digest)

    def modified(self, info: Info) -> float:
        with suppress(ValueError):
            return parsedate_to_datetime(info.get("Last-Modified", "")).timestamp()
        return 0

    def explain(self, error: BaseException) -> str:
        # aiohttp's own messages quote the address, with what FILEMART_HTTP_QUERY added to it.
        cause = re.sub(r"\?\S*", "", super().explain(error))
        if status := getattr(error, "status", None):
            cause = f"the server answered {status} {getattr(error, 'message', '')}".strip()
        if status in (401, 403):
            names = " or ".join(f"{name}_{self.area.upper()}" for name in self.secrets)
            cause += f". Give any credentials in {names}"
        return cause
