"""Find the recorded loads that a run must look at again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pyarrow.compute as pc

from filemart.lake.entries import AGAIN, Entry, Status
from filemart.lake.ingest.originals import original
from filemart.lake.ledger import Ledger
from loaders.records import Placement


def redeclared(ledger: Ledger, areas: Sequence[str]) -> Iterator[Entry]:
    """The loads that were read before their sources file last changed."""
    for name in (each for each in areas if ledger.workspace.sources[each].versions):
        today = ledger.workspace.sources[name].versions
        loads = ledger.latest("load_id", "facts", area=[name], status=[Status.LOADED])
        is_current = pc.fill_null(pc.match_substring(loads["facts"], today["declared"]), False)
        outdated = loads["load_id"].filter(pc.invert(is_current)).to_pylist()
        for load in ledger.loads(area=[name], status=[Status.QUARANTINED]):
            if load.facts and not today.items() <= load.noted.items():  # a damaged zip has none
                outdated.append(load.load_id)
        yield from ledger.loads(load_id=outdated) if outdated else ()


def can_be_read_again(ledger: Ledger, load: Entry) -> bool:
    return not load.loses_original and bool(original(ledger.storage, load.original_path))


def unjudged(ledger: Ledger, areas: Sequence[str]) -> list[Entry]:
    """Appended loads of lake format 2, which did not record the versions of a file.

    Those that are `redeclared` are judged when they are read again.
    """
    appended = [name for name in areas if ledger.workspace.sources[name].records.mode == "append"]
    loads = ledger.latest("load_id", "series_id", area=appended, status=[Status.LOADED])
    due = ledger.loads(load_id=loads.filter(pc.field("series_id").is_null())["load_id"].to_pylist())
    return [
        load
        for load in due
        if ledger.workspace.sources[load.area].versions.items() <= load.noted.items()
    ]


def came_back(ledger: Ledger, areas: Sequence[str]) -> Iterator[Entry]:
    """Duplicates that must be loaded after all, each under a file key of its own.

    If an undated file goes from A to B and back to A, the second A has to replace B.
    """
    for area in areas:
        table = ledger.workspace.sources[area].records
        if table.mode not in ("replace", "snapshot") and table.spec.same_name != "replaces":
            continue

        def place(load: Entry, holder: Entry, is_whole: bool = table.is_whole) -> str:
            return Placement.from_stored(holder.facts).part if is_whole else load.path

        copies = ledger.loads(area=[area], status=[Status.DUPLICATE])
        loads = ledger.loads(area=[area], status=[Status.LOADED]) if copies else []
        holders = {load.file_key: load for load in loads}
        newest = {place(load, load): load for load in loads}
        by_place: dict[str, list[tuple[Entry, Entry]]] = defaultdict(list)
        for copy in copies:
            holder = holders.get(copy.file_key)
            is_undated = holder and not Placement.from_stored(holder.facts).dated_at
            if holder and is_undated and place(copy, holder) == place(holder, holder):
                by_place[place(copy, holder)].append((copy, holder))
        for where, pairs in by_place.items():
            last = pairs[-1][0]
            # Several old files at once are a folder that was copied again, in no telling order.
            old = sum(first.loaded_at < copy.loaded_at == last.loaded_at for copy, first in pairs)
            is_news = last.load_id > newest[where].load_id and last.sha256 != newest[where].sha256
            if is_news and old <= 1 and can_be_read_again(ledger, last):
                yield last._replace(file_key=f"{last.file_key}{AGAIN}{last.load_id}")
