"""Read a batch of arrivals into parts and proposed ledger entries. Nothing here commits."""

import json
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path

import pyarrow as pa

from filemart.lake.entries import Entry, Part, Status, new_read_id, now
from filemart.lake.ingest.arrivals import Arrival, Left, as_it_was, as_unicode
from filemart.lake.ingest.hash_index import LoadedHashIndex
from filemart.lake.ingest.originals import original_name
from filemart.lake.ingest.purged import PurgedFiles
from filemart.lake.ingest.settings import KeptSettings
from filemart.lake.ledger import Ledger
from filemart.lake.parts import PartWriter
from filemart.lake.storage import Storage
from filemart.lake.storage.base import UnavailableError, UnreachableError, put_unless_archived
from filemart.lake.storage.local import flushing
from filemart.lake.tombstones import Sieve, Tombstones
from filemart.workspace import Workspace
from loaders import privacy
from loaders.areas import Area
from loaders.errors import BadFileError, FilemartError, NotReadError
from loaders.formats import containers
from loaders.formats.containers import MAX_FILE_BYTES, Member, normalized_path
from loaders.formats.containers.keys import LockedError
from loaders.records import InputFile, RawBatch, RawTable, ReadResult, Reject

_NOT_THE_ORIGINAL = "its kept original is damaged or was changed. Drop the file again, then reload."


@dataclass
class Reading:
    position: int = 0  # of the ledger, when it began
    started: float = field(default_factory=time.time)
    entries: list[Entry] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)
    kept_settings: dict[int, list[str]] = field(default_factory=dict)
    failed: dict[int, str] = field(default_factory=dict)  # why loads could not be read again


@dataclass(frozen=True)
class Reader:
    workspace: Workspace
    storage: Storage
    scratch: Path
    loaded: LoadedHashIndex
    position: int = 0
    parts: Sequence[Part] = ()  # the lake's, for a reload
    purged: PurgedFiles = field(default_factory=PurgedFiles)
    tombstones: Mapping[str, Tombstones] = field(default_factory=dict)  # by area
    arrived_at: datetime = field(default_factory=now)

    @classmethod
    def of(cls, ledger: Ledger, arrivals: Sequence[Arrival]) -> "Reader":
        """With all that it needs of the ledger, so that it can be sent to a worker."""
        return cls(
            ledger.workspace,
            ledger.storage,
            ledger.workspace.work_dir("scratch"),
            LoadedHashIndex(ledger),
            ledger.position,
            list(ledger.parts.values()) if any(each.earlier for each in arrivals) else [],
            PurgedFiles.of(ledger, {each.area for each in arrivals if not each.is_asked_for}),
            Tombstones.by_area(ledger, {each.area for each in arrivals}),
        )

    def read(self, arrivals: Sequence[Arrival]) -> Reading:
        earlier = [load for each in arrivals for load in (each.earlier or {}).values()]
        settings = KeptSettings(self.storage, self.parts, earlier)
        with tempfile.TemporaryDirectory(dir=self.scratch) as scratch:
            batch = _Batch(self, Path(scratch), settings, Reading(self.position))
            for arrival in arrivals:
                batch.take(arrival)
            batch.store_originals()
            batch.reading.parts = [each.store(self.storage) for each in batch.writers.values()]
        self.storage.sync()
        return batch.reading


@dataclass
class _Batch:
    reader: Reader
    scratch: Path
    settings: KeptSettings
    reading: Reading
    writers: dict[str, PartWriter] = field(default_factory=dict)
    # By key. Storing small files one after another is quicker than between their readings.
    originals: dict[str, bytes | Path] = field(default_factory=dict)

    def take(self, arrival: Arrival) -> None:
        with ExitStack() as stack:
            try:
                copy = self._copy(arrival, stack)
            except UnreachableError as error:
                copy = Left(arrival.url, str(error), is_failure=True)
            except UnavailableError as error:
                copy = Left(arrival.url, str(error), needs_a_look=True)
            if isinstance(copy, Left):
                self.reading.left.append(copy)
            elif copy:
                content, sha256 = copy
                with flushing(self.reader.storage, content):
                    keys = self._read_delivery(arrival, content, sha256)
                self.originals |= dict.fromkeys(keys - {arrival.file.key}, content)
                if isinstance(content, Path):  # A large file's copy is deleted after this block.
                    self.store_originals()

    def store_originals(self) -> None:
        for key, content in self.originals.items():
            put_unless_archived(self.reader.storage, key, content)
        self.originals.clear()

    def _copy(self, arrival: Arrival, stack: ExitStack) -> tuple[bytes | Path, str] | Left | None:
        origin, key = arrival.storage, arrival.file.key
        if arrival.file.size > MAX_FILE_BYTES:
            return Left(arrival.url, f"over {MAX_FILE_BYTES >> 30} GB; split it", is_failure=True)
        if origin.is_being_written(key):
            return Left(arrival.url, "still being written")
        try:
            stream = origin.open(key)
        except FileNotFoundError:
            return None  # another loader took it
        except PermissionError as error:
            return Left(arrival.url, f"no permission to read it: {error.strerror}", is_failure=True)
        with stream:
            copy = stack.enter_context(
                containers.snapshot(stream, self.scratch, 2 * MAX_FILE_BYTES)
            )
        if (after := origin.stat(key)) and after.version != arrival.file.version:
            return Left(arrival.url, "still being written")
        return copy

    def _read_delivery(self, arrival: Arrival, content: bytes | Path, sha256: str) -> set[str]:
        """Returns the keys under which its original is to be kept."""
        name, folders = as_unicode(arrival.name), tuple(map(as_unicode, arrival.folders))
        file = InputFile(name, content, folders, area=arrival.area)
        if refusal := self.reader.purged.refusal(arrival, file, sha256, self.scratch):
            self.reading.left.append(refusal)
            return set()
        original = f"{arrival.area}/{sha256[:16]}/{original_name(name)}"
        kept = arrival.file.key.partition("/")[2]
        if arrival.earlier and kept.startswith(original.rpartition("/")[0]):
            original = kept  # An earlier release may have spelt its name differently.
        entries, unread = [], dict(arrival.earlier or {})
        source, why_unread = self.reader.workspace.sources.get(arrival.area), _NOT_THE_ORIGINAL
        signers = source.spec.signer if source else ()
        for member in containers.members(file, sha256, self.scratch, signers):
            if isinstance(member.problem, LockedError):
                why_unread = str(member.problem)
            entry = Entry(
                area=arrival.area,
                folder="/".join(folders),
                file_name=f"{name}/{member.path}" if member.path else name,
                file_key=f"{member.sha256}/{arrival.area}",
                original_path=original,
                drop_id=arrival.drop_id,
                read_id=new_read_id(),
                loaded_at=self.reader.arrived_at,
                status=Status.LOADED,
            )
            if arrival.earlier is None:
                entries.append(self._read_member(member, entry))
            elif earlier := _earlier_load(arrival.earlier, normalized_path(entry.file_name)):
                unread.pop(normalized_path(earlier.file_name), None)
                entries += self._read_again(member, entry, earlier)
        for load in unread.values():
            self._leave(load, why_unread)
        self.reading.entries += entries
        return {f"{place}/{original}" for place in _places({entry.status for entry in entries})}

    def _read_again(self, member: Member, entry: Entry, earlier: Entry) -> Iterator[Entry]:
        """Yields nothing where a loaded file no longer reads, so that it keeps its rows."""
        counts = earlier.status == Status.LOADED
        if counts and not member.problem and member.sha256 != earlier.sha256:
            self._leave(earlier, _NOT_THE_ORIGINAL)
            return
        entry = entry._replace(load_id=earlier.load_id, loaded_at=earlier.loaded_at)
        entry = self._read_member(member, entry, earlier)
        if counts and entry.status in (Status.QUARANTINED, Status.NOT_READ):
            self._leave(earlier, str(entry.reason).replace("--quarantined", str(earlier.load_id)))
        else:
            yield entry

    def _leave(self, load: Entry, reason: str) -> None:
        self.reading.left.append(as_it_was(load, reason))
        self.reading.failed[load.load_id] = reason

    def _read_member(self, member: Member, entry: Entry, earlier: Entry | None = None) -> Entry:
        result = ReadResult()
        member = replace(member, file=replace(member.file, result=result))
        erased = self.reader.tombstones.get(entry.area, Tombstones())
        entry = entry._replace(rows_erased=0 if entry.sha256 in erased.contents else None)
        if load_id := erased.files.get(entry.sha256):
            reason = f"it may hold erased rows, so it was deleted, as load {load_id} was"
            return entry._replace(status=Status.NOT_READ, reason=f"not read: {reason}")
        entry = self._outcome(member, entry, earlier)
        return entry._replace(facts=json.dumps(facts) if (facts := result.stored()) else None)

    def _outcome(self, member: Member, entry: Entry, earlier: Entry | None) -> Entry:
        try:
            if member.problem:
                raise member.problem
            area = self.reader.workspace.area(entry.area)
            if context := area.identity(member.file):
                entry = entry._replace(file_key=f"{entry.file_key}/{context}")
            if earlier and earlier.first_key == entry.file_key:
                entry = entry._replace(file_key=earlier.file_key)
            if (holder := self.reader.loaded.get(entry.file_key, entry.load_id)) != entry.load_id:
                return entry.as_duplicate_of(holder)
            kept = self.settings.of(earlier, member.file, partial(_batches, area))
            member.file.result.settings = kept
            return self._stage(area, member.file, entry)
        except LockedError as error:
            reason = f"{error} Then run `filemart reload --quarantined`."
            return entry._replace(status=Status.QUARANTINED, reason=reason)
        except BadFileError as error:
            is_private = self.reader.workspace.sources[entry.area].records.is_private
            reason = privacy.without_values(str(error)) if is_private else str(error)
            return entry._replace(status=Status.QUARANTINED, reason=as_unicode(reason))
        except NotReadError as error:
            return entry._replace(status=Status.NOT_READ, reason=as_unicode(f"not read: {error}"))

    def _stage(self, area: Area, file: InputFile, entry: Entry) -> Entry:
        loaded = rejected = stored = 0
        columns, declared = set[str](), set[str]()
        batches, sieve = _batches(area, file), None
        if erased := self.reader.tombstones.get(entry.area):
            records = self.reader.workspace.sources[entry.area].records
            sieve = Sieve(erased, records, entry.sha256, entry.rows_erased)
        for batch in sieve(batches) if sieve else batches:
            self._write(batch.table, batch.rows, entry.read_id)
            if batch.rejects:
                self._write(
                    self.reader.workspace.sources["lake"].tables["rejects"],
                    _reject_rows(batch.rejects),
                    entry.read_id,
                )
            loaded += batch.rows_loaded
            rejected += len(batch.rejects)
            stored += batch.rows.num_rows
            columns.update(batch.rows.schema.names)
            declared.update(column.name for column in batch.table.columns)
        result = file.result
        if unlike := [
            name for name, today in result.asked.items() if result.settings[name] != today
        ]:
            self.reading.kept_settings[entry.load_id] = unlike
        return entry._replace(
            rows_read=result.records,
            rows_loaded=loaded,
            rows_rejected=rejected,
            rows_skipped=sum(result.skipped.values()),
            rows_stored=stored,
            rows_erased=sieve.rows_erased if sieve else None,
            column_names=f",{','.join(sorted(columns - {'line_number'}))},",
            declared_columns=f",{','.join(sorted(declared))},",
            settings=json.dumps(result.settings, sort_keys=True),
        )

    def _write(self, table: RawTable, rows: pa.Table, read_id: str) -> None:
        if rows.num_rows:
            if table.name not in self.writers:
                self.writers[table.name] = PartWriter(table.name, table.schema, self.scratch)
            self.writers[table.name].add(rows, read_id)


def _batches(loader: Area, file: InputFile) -> Iterator[RawBatch]:
    """An area's rows. Whatever its reader trips over, one file must not block the others."""
    try:
        yield from loader.read(file)
    except (FilemartError, MemoryError):
        raise
    except Exception as error:
        if containers.is_machine_fault(error):
            raise
        raise BadFileError(f"it could not be read ({type(error).__name__}: {error}).") from error


def _earlier_load(earlier: Mapping[str, Entry], file_name: str) -> Entry | None:
    """The load that a member continues: its own, or that of a zip which would not open before."""
    outer = (load for name, load in earlier.items() if file_name.startswith(f"{name}/"))
    return earlier.get(file_name) or next(outer, None)


def _places(statuses: set[str]) -> Iterator[str]:
    if Status.QUARANTINED in statuses:
        yield "quarantine"
    if statuses & {Status.LOADED, Status.DUPLICATE} or statuses == {Status.NOT_READ}:
        yield "archive"


def _reject_rows(rejects: Sequence[Reject]) -> pa.Table:
    return pa.table(
        {
            "line_number": [reject.line_number for reject in rejects],
            "reason": [as_unicode(reject.reason) for reject in rejects],
            "raw_text": [as_unicode(reject.raw_text) for reject in rejects],
            "is_screened": [1] * len(rejects),
        }
    )
