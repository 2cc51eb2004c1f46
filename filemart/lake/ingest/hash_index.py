"""Which load holds each content, for a reader to skip what it would find to be a duplicate."""

import pyarrow.compute as pc

from filemart.lake.entries import Status
from filemart.lake.ledger import Ledger


class LoadedHashIndex:
    """A file key starts with a hash, so looking up one turns a 256th of them into Python's."""

    def __init__(self, ledger: Ledger) -> None:
        entries = ledger.select("file_key", "load_id", "ledger_position", "status")
        is_loaded = pc.equal(entries["status"], Status.LOADED.value)
        self._counts = pc.and_(is_loaded, ledger.are_newest(entries))
        self._entries = entries.select(["file_key", "load_id"])
        self._by_start: dict[str, dict[str, int]] = {}

    def get(self, file_key: str, default: int) -> int:
        start = file_key[:2]
        if start not in self._by_start:
            is_alike = pc.starts_with(self._entries["file_key"], start)
            alike = self._entries.filter(pc.and_(is_alike, self._counts))
            self._by_start[start] = dict(zip(*alike.to_pydict().values(), strict=True))
        return self._by_start[start].get(file_key, default)
