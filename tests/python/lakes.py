"""Work on a lake in this process, in a folder or on Azurite, where no build is needed."""

import gzip
import io
import itertools
import re
import zipfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

from filemart.api.verify import verify
from filemart.lake import opening
from filemart.lake.ingest import amend, arrivals
from filemart.lake.ingest.load import load_landing
from filemart.lake.storage import open_storage
from filemart.workspace import Workspace

# For a test whose `lake` need not be tried on Blob Storage too.
FOLDER_ONLY = pytest.mark.parametrize("lake", ["bare_home"], indirect=True)


def open_ledger():
    return opening.open_ledger(Workspace.here())


def quietly(done, total):
    pass


class Killed(BaseException):
    pass


class Lake:
    def __init__(self, home, monkeypatch):
        self.home, self._monkeypatch = home, monkeypatch
        monkeypatch.setattr("os.environ", {**home.env, "FILEMART_HOME": str(home.path)})
        monkeypatch.setattr(arrivals, "SETTLE_SECONDS", 0)
        monkeypatch.chdir(home.path)
        self.storage = open_storage(Workspace.here())

    def setting(self, name, value):
        self._monkeypatch.setenv(name, value)

    def load(self, files):
        """Load {path: content} in one commit. Give the paths in the order of the alphabet."""
        for name, content in files.items():
            self.storage.put(
                f"landing/{name}", content.encode() if isinstance(content, str) else content
            )
        return load_landing(open_ledger(), quietly)

    def reload(self, *names, **options):
        return amend.reload(open_ledger(), quietly, names, **options)

    def verify(self, repair=False):
        return verify(Workspace.here(), quietly, repair)

    def states(self):
        return [(load.load_id, load.path, load.status) for load in open_ledger().loads()]

    def stored(self, table):
        """All rows in the table's parts, whether they count or not."""
        parts = [part for part in open_ledger().parts.values() if part.table == table]
        tables = [pq.read_table(io.BytesIO(self.read(part.key))) for part in parts]
        return [row for each in tables for row in each.to_pylist()]

    def live(self, table, column):
        """Pairs of load id and value, for the rows that count."""
        ids = {load.read_id: load.load_id for load in open_ledger().loads(status=["loaded"])}
        return sorted(
            (ids[r["read_id"]], r[column]) for r in self.stored(table) if r["read_id"] in ids
        )

    def flights(self):
        return self.live("flights_on_time", "reporting_flight_number")

    def keys(self, *folders):
        return sorted(file.key for folder in folders for file in self.storage.list(folder))

    def read(self, key):
        with self.storage.open(key) as file:
            return file.read()

    def backup(self, *folders):
        return {key: self.read(key) for key in self.keys(*folders)}

    def restore(self, backup, *folders):
        for key in self.keys(*folders):
            self.storage.remove(key)
        for key, content in backup.items():
            self.storage.put(key, content)

    def flip_a_bit(self, key, at=None):
        content = bytearray(self.read(key))
        content[len(content) // 3 if at is None else at] ^= 1
        self.storage.put(key, bytes(content))

    def holding(self, value):
        """The keys of the files in which a value can be found."""
        files = self.backup("landing", "lake", "archive", "quarantine")
        return [key for key, content in files.items() if has(decoded(content), value)]

    def each_kill(self, work):
        """Yield after `work` was killed before its first write, then its second, and so on.

        Each time it starts from the files as they are now.
        """
        folders = ("landing", "lake", "archive", "quarantine")
        before, seen = self.backup(*folders), self.home.path / "warehouse/has-lake"
        last_seen = seen.read_bytes()
        for survived in itertools.count():
            try:
                with self._dying_after(survived):
                    work()
            except Killed:
                yield survived
            else:
                assert survived, "it wrote nothing"
                return
            self.restore(before, *folders)
            seen.write_bytes(last_seen)

    @contextmanager
    def _dying_after(self, writes):
        made, kind = Counter(), type(self.storage)

        def mortal(method):
            def write(storage, key, *rest):
                if made["writes"] >= writes:
                    raise Killed
                made["writes"] += 1
                return method(storage, key, *rest)

            return write

        with pytest.MonkeyPatch.context() as patch:
            for name in ("put", "create", "remove"):
                patch.setattr(kind, name, mortal(getattr(kind, name)))
            yield


def has(content, value):
    """A year counts only as a whole number, since times, ids and hashes hold any four digits."""
    if value.isdecimal() and len(value) <= 4:
        return bool(re.search(rb"(?<![\da-f])%b(?![\da-f])" % value.encode(), content))
    return value.encode() in content


def decoded(content):
    """The bytes and, for Parquet, zip and gzip, all that they hold."""
    if content.startswith(b"PAR1"):
        return content + repr(pq.read_table(io.BytesIO(content)).to_pylist()).encode()
    if content.startswith(b"\x1f\x8b"):
        return content + decoded(gzip.decompress(content))
    if content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            readable = [each for each in archive.infolist() if not each.flag_bits & 1]
            return content + b"".join(decoded(archive.read(each)) for each in readable)
    return content


def holding(folder, *values):
    """The files in which any of the values can be found, in their bytes or in their rows."""
    found = []
    for path in filter(Path.is_file, folder.rglob("*")):
        content = decoded(path.read_bytes())
        if path.suffix == ".duckdb":
            with duckdb.connect(path, read_only=True) as db:
                tables = db.sql("select schema_name, table_name from duckdb_tables()").fetchall()
                rows = [db.sql(f'from "{schema}"."{name}"').fetchall() for schema, name in tables]
            content += repr(rows).encode()
        if any(has(content, value) for value in values):
            found.append(path.relative_to(folder).as_posix())
    return sorted(found)
