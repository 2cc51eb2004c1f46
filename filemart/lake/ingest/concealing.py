"""Apply a source's `drop` and `hash` to its stored rows, before more of its files are read.

An entry of the ledger records those columns and the key. When the source declares another column,
the stored rows are rewritten, so this needs no original and reaches withdrawn loads too.
"""

import json
from collections.abc import Collection, Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from filemart.lake.entries import CONCEALED, Entry, Part, Status
from filemart.lake.erasures import Edit, Erasure, parts_of, rewritten
from filemart.lake.ledger import Change, Ledger
from filemart.lake.parts import REJECTS, rows_by_read
from loaders import privacy
from loaders.records import RawTable, with_column
from loaders.sources import Source

_CHANGED_KEY = (
    f"{privacy.HASH_KEY} is not the key that {{}} was hashed with, so its hashes would join to "
    "nothing. Set that key again, or change to this one with `filemart reload --new-key`"
)
_CHANGING = "changing"  # in the place of a key's check, while `reload --new-key` is at work

Columns = dict[str, list[str]]  # under "drop" and "hash", each as table.column; and the "key"


def settle(ledger: Ledger, areas: Collection[str]) -> dict[str, str]:
    """Returns, for each of these areas whose files must not be read, the reason."""
    stopped = {}
    for area in areas:
        if fault := key_fault(ledger, area):
            stopped[area] = fault
        while not (fault or _conceal(ledger, area)):
            pass
    return stopped


def is_due(ledger: Ledger, area: str) -> bool:
    """Whether its stored rows must be rewritten, even if no new file has come."""
    recorded, wanted = _recorded(ledger, area), _declared(ledger.workspace.sources[area])
    differs = recorded | {"key": wanted["key"]} != wanted or recorded["key"] == [_CHANGING]
    return differs and bool(ledger.highest("load_id", area=[area]))


def key_fault(ledger: Ledger, area: str) -> str | None:
    """Why a source's values cannot be hashed. One key serves all, so that their hashes join."""
    if not _declared(ledger.workspace.sources[area])["hash"]:
        return None
    if not privacy.hash_key():
        return privacy.NO_KEY
    for other in hashed_areas(ledger):
        is_other = _recorded(ledger, other)["key"] not in ([], [privacy.key_check()])
        if is_other and ledger.latest("load_id", area=[other], status=[Status.LOADED]).num_rows:
            return _CHANGED_KEY.format(other)
    return None


def hashed_areas(ledger: Ledger) -> list[str]:
    sources = ledger.workspace.sources
    return [name for name in ledger.workspace.area_names if _declared(sources[name])["hash"]]


def note_key(ledger: Ledger, is_done: bool) -> None:
    """Before and after the hashed sources are read again. In between, no key is the right one."""
    for area in hashed_areas(ledger):
        key = [privacy.key_check() if is_done else _CHANGING]
        mark = _mark(area, _recorded(ledger, area) | {"key": key})
        while not Erasure(ledger, area).commit(Change([mark])):
            pass


def unsettled(area: str) -> Entry:
    """An entry by which all of a source's stored rows are looked at again."""
    return _mark(area, {"drop": [], "hash": [], "key": []})


def _declared(source: Source) -> Columns:
    tables = source.tables.values()
    hashed = [f"{table.name}.{name}" for table in tables for name in table.spec.hash]
    return {
        "drop": sorted(f"{table.name}.{name}" for table in tables for name in table.spec.drop),
        "hash": sorted(hashed),
        "key": [privacy.key_check()] if hashed else [],
    }


def _recorded(ledger: Ledger, area: str) -> Columns:
    marks = ledger.select("facts", area=[area], status=[CONCEALED])["facts"]
    return dict(json.loads(marks[-1].as_py() if len(marks) else str(unsettled(area).facts)))


def _mark(area: str, columns: Columns) -> Entry:
    return Entry.marker(CONCEALED, area, facts=json.dumps(columns))


def _conceal(ledger: Ledger, area: str) -> bool:
    """False if it must be tried again."""
    wanted = _declared(ledger.workspace.sources[area])
    if (recorded := _recorded(ledger, area)) == wanted:
        return True
    new = {key: set(wanted[key]) - set(recorded[key]) for key in ("drop", "hash")}
    if not (any(new.values()) and ledger.load_ids(area=[area])):
        ledger.commit(lambda: Change([_mark(area, wanted)]))
        return True
    erasure = Erasure(ledger, area)
    if _recorded(ledger, area) != recorded:
        return False
    with ledger.workspace.scratch() as scratch:
        change = rewritten(ledger.storage, list(_edits(ledger, area, new)), scratch)
    change = Change([_mark(area, wanted)], change.parts, change.retired)
    return erasure.commit(change, screened=privacy.without_values)


def _edits(ledger: Ledger, area: str, new: dict[str, set[str]]) -> Iterator[tuple[Part, Edit]]:
    marks = map(json.loads, ledger.ever("facts", status=[CONCEALED]))
    once_hashed = {name.rpartition(".")[2] for mark in marks for name in mark["hash"]}
    for table in ledger.workspace.sources[area].tables.values():
        if names := _own(table, new["drop"] | new["hash"]):
            edit = partial(_concealed, table, names, once_hashed)
            yield from ((part, edit) for part in parts_of(ledger, table))
    reads = ledger.ever("read_id", load_id=ledger.load_ids(area=[area]))
    for part in parts_of(ledger, REJECTS):
        if not reads.isdisjoint(rows_by_read(ledger.storage, part)):
            yield part, partial(_without_values, pa.array(reads))


def _own(table: RawTable, names: Collection[str]) -> list[str]:
    return [each for each in table.spec.private if f"{table.name}.{each}" in names]


def _concealed(
    table: RawTable, names: list[str], once_hashed: set[str], rows: pa.Table, _: int
) -> pa.Table:
    for name in (each for each in names if each in rows.column_names):
        texts, values = rows[name].cast(pa.string()), pa.nulls(rows.num_rows, pa.string())
        if name in table.spec.hash:
            values = privacy.hashed(texts)
        if name in table.spec.hash and name in once_hashed:  # as in a source that was renamed
            is_hash = pc.match_substring_regex(texts, f"^{privacy.HASH_PATTERN}$")
            values = pc.if_else(is_hash, texts, values)
        rows = with_column(rows, name, values)
    return rows


def _without_values(reads: pa.Array, rows: pa.Table, _: int) -> pa.Table:
    is_own = pc.is_in(rows["read_id"], reads)
    reasons = pa.array(map(privacy.without_values, rows["reason"].to_pylist()), pa.string())
    for name, values in {"reason": reasons, "raw_text": ""}.items():
        screened = pc.if_else(is_own, values, rows[name])
        rows = with_column(rows, name, screened)
    return rows
