"""The lake's parts, for DuckDB to read in place.

adlfs would do this with a client of its own: one that looks for other credentials, takes no retry
policy, and passes the SDK's error text on to dbt's log. This reads through the storage's.
"""

import errno
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any

from fsspec.spec import AbstractBufferedFile, AbstractFileSystem

from filemart.lake.storage.base import Stored

# Every model and test reads the parts' footers again. Parts never change, so they can be kept.
_BLOCK_BYTES = 256 << 10
_KEPT_BLOCKS = 256


class LakeFileSystem(AbstractFileSystem):  # type: ignore[misc]
    protocol = "az"
    cachable = False

    def __init__(
        self,
        root: str,
        stat: Callable[[str], Stored | None],
        read: Callable[[str, int, int], bytes],
    ) -> None:
        super().__init__()
        self._root = root.removeprefix("az://")
        self._stat, self._read = cache(stat), read
        self._block = lru_cache(_KEPT_BLOCKS)(lambda key, start: read(key, start, _BLOCK_BYTES))

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        return {"name": self._strip_protocol(path), "size": self._file(path).size, "type": "file"}

    def glob(self, path: str, *_: Any, **__: Any) -> list[str]:
        # The inherited one takes any failure to mean that there is no such file.
        return [self.info(path)["name"]]

    def modified(self, path: str) -> datetime:
        return datetime.fromtimestamp(self._file(path).modified, UTC)

    def cat_file(self, path: str, start: int, end: int) -> bytes:
        file = self._file(path)
        key, end = file.key, min(end, file.size)
        if end - start > _BLOCK_BYTES:
            return self._read(key, start, end - start)
        first = start - start % _BLOCK_BYTES
        blocks = b"".join(self._block(key, at) for at in range(first, end, _BLOCK_BYTES))
        return blocks[start - first : end - first]

    def _open(self, path: str, mode: str = "rb", **_: Any) -> AbstractBufferedFile:
        if mode != "rb":
            raise PermissionError(errno.EACCES, "models only read the lake", f"az://{path}")
        return AbstractBufferedFile(self, path, cache_type="none")

    def _file(self, path: str) -> Stored:
        name = self._strip_protocol(path)
        if name.startswith(self._root) and (file := self._stat(name.removeprefix(self._root))):
            return file
        raise FileNotFoundError(errno.ENOENT, "No such file in the lake", f"az://{name}")
