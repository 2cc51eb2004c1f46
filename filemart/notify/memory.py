"""What a channel has been told, and is still owed. The lake keeps it, and outlives the warehouse.

lake/notified/<channel>.parquet    the alerts that it knows, and digests of its other news
lake/notified/<channel>.failing    there while it knows that builds fail
lake/notified/<channel>/*.json     the lines of each alarm that it did not take
"""

import io
import json
import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from filemart.lake.storage import Storage
from filemart.notify.alerts import Alert
from filemart.notify.pacing import Sent
from loaders.errors import FilemartError

NOTIFIED = "lake/notified"
_UNSENT_IN_0_1_0 = "lake/unsent"


class Told(NamedTuple):
    alerts: list[Alert]
    ledger_position: int  # of the build that they come from
    history_at: float = 0.0  # when it last had a message of nothing but history
    # The key of each, with the ledger's position when it was told. None before release 0.3.
    notices: Mapping[str, int] | None = None
    sent: Sent = {}  # noqa: RUF012
    waits_until: float = 0.0  # when the news that it is owed may go


class Memory:
    def __init__(self, storage: Storage, name: str) -> None:
        self._storage, self._folder = storage, f"{NOTIFIED}/{name}"
        self._told_key, self._failing_key = f"{self._folder}.parquet", f"{self._folder}.failing"
        self.unsent = [
            file.key
            for folder in (f"{_UNSENT_IN_0_1_0}/{name}", self._folder)
            for file in sorted(storage.list(folder))
            if file.key.endswith(".json")
        ]

    def told(self) -> Told:
        if (content := self._read(self._told_key)) is None:
            return Told([], 0)
        try:
            table = pq.ParquetFile(io.BytesIO(content)).read()
            facts = table.schema.metadata
            others = json.loads(facts.get(b"others", "{}"))
        except (pa.ArrowException, OSError, ValueError) as error:
            raise self._damaged(self._told_key, "its news is sent once more") from error
        rows = zip(*table.select(Alert._fields).to_pydict().values(), strict=True)
        position, history_at = int(facts[b"ledger_position"]), float(facts.get(b"history_at", 0))
        return Told(list(map(Alert._make, rows)), position, history_at, **others)

    def keep_told(self, told: Told) -> None:
        columns = {field: [getattr(each, field) for each in told.alerts] for field in Alert._fields}
        facts = {"ledger_position": str(told.ledger_position), "history_at": str(told.history_at)}
        others = {"notices": told.notices, "sent": told.sent, "waits_until": told.waits_until}
        facts["others"] = json.dumps(others)
        content = io.BytesIO()
        pq.write_table(pa.table(columns, metadata=facts), content, compression="zstd")
        self._storage.put(self._told_key, content.getvalue())
        self._storage.sync()

    def knows_of_failure(self) -> bool:
        return self._storage.stat(self._failing_key) is not None

    def keep_failure(self, is_failing: bool) -> None:
        if is_failing:
            self._storage.create(self._failing_key, b"")
        else:
            self._storage.remove(self._failing_key)

    def keep_unsent(self, lines: Sequence[str]) -> None:
        key = f"{self._folder}/{time.time_ns()}-{secrets.token_hex(4)}.json"
        self._storage.create(key, json.dumps(lines).encode())
        self.unsent.append(key)

    def oldest_unsent(self) -> list[str] | None:
        """None if another process has sent it meanwhile."""
        content = self._read(self.unsent[0])
        try:
            return None if content is None else list(json.loads(content))
        except ValueError as error:
            raise self._damaged(self.unsent[0], "that alert is never sent") from error

    def drop_oldest_unsent(self) -> None:
        self._storage.remove(self.unsent.pop(0))

    def _read(self, key: str) -> bytes | None:
        with suppress(FileNotFoundError), self._storage.open(key) as file:
            return file.read()
        return None

    def _damaged(self, key: str, cost: str) -> FilemartError:
        return FilemartError(
            f"{self._storage.url(key)} is damaged. Restore it from a backup, "
            f"or delete it and {cost}."
        )


def memories(storage: Storage) -> dict[str, Memory]:
    """Those of every channel that a run has seen, by name."""
    names = [file.key.removeprefix(f"{NOTIFIED}/") for file in storage.list(NOTIFIED)]
    told = [name.removesuffix(".parquet") for name in names if name.endswith(".parquet")]
    return {name: Memory(storage, name) for name in told}
