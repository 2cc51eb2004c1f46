"""The rejects, and the files that gave no rows, which may hold an erased person."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from filemart.lake.entries import Entry, Part, Status
from filemart.lake.erasures import parts_of
from filemart.lake.ingest.originals import original, unpacked
from filemart.lake.parts import REJECTS, open_part
from filemart.lake.purge.matching import Matches
from filemart.lake.purge.searching import Clues
from filemart.lake.replaced import declaration_of
from loaders.errors import BadFileError


@dataclass
class Suspects:
    matches: Matches
    # By part, the rejects to blank: their numbers in it, with their read_id, line and text.
    rejects: dict[Part, pa.Table] = field(default_factory=dict)
    counting: set[int] = field(default_factory=set)  # loads whose originals must go
    others: set[int] = field(default_factory=set)  # loads that do not count, and must go whole
    doubtful: dict[int, str] = field(default_factory=dict)  # those that a person must look at

    @cached_property
    def _clues(self) -> Clues:
        """They take a pass over the source's rows, and most erasures need none."""
        return Clues.of(self.matches)

    def search(self, loads: Collection[Entry], with_rows: Collection[int]) -> None:
        """`with_rows` are the loads in which the condition has found rows."""
        ledger = self.matches.ledger
        reads = ledger.select("read_id", "load_id", load_id=[load.load_id for load in loads])
        load_of = dict(zip(*reads.to_pydict().values(), strict=True))
        abridged = {
            load_of[read]
            for part in parts_of(ledger, REJECTS)
            for read in self._search_rejects(part, load_of)
        }
        for rejects in self.rejects.values():
            self.counting.update(load_of[read] for read in rejects["read_id"].to_pylist())
        for load in loads:
            is_found = load.load_id in with_rows or load.load_id in self.counting
            # A load that could not be read again lacks the columns that were declared since.
            has_failed = load.status == Status.LOADED and bool(load.reason)
            may_lack_text = not is_found and (load.load_id in abridged or has_failed)
            if load.status == Status.DUPLICATE:
                continue  # it goes with the load that has its content
            if not self._is_stored(load, is_found):
                self._judge(load, is_found)
            elif may_lack_text and self._clues.suggest(self._in_original(load)):
                self.counting.add(load.load_id)

    def _is_stored(self, load: Entry, is_found: bool) -> bool:
        """Whether the condition has seen its rows. No edit or new key reaches a withdrawn load."""
        source = self.matches.source
        if load.status != Status.WITHDRAWN:
            return load.status == Status.LOADED
        is_as_declared = declaration_of(load) == source.versions.get("declared")
        return is_found or bool(
            load.rows_stored and is_as_declared and not source.records.spec.hash
        )

    def _search_rejects(self, part: Part, reads: Collection[str]) -> set[str]:
        """Returns the reads that have a reject whose text may lack some of its line."""
        with open_part(self.matches.ledger.storage, part) as file:
            rows = file.read(["read_id", "line_number", "reason", "raw_text"])
        rows = rows.append_column("row", pa.arange(0, rows.num_rows))
        if not (rows := rows.filter(pc.field("read_id").isin(list(reads)))).num_rows:
            return set()
        texts = pc.binary_join_element_wise(rows["reason"], rows["raw_text"], "\n")
        found = defaultdict(set)
        for place, clue in self._clues.found_in(texts.combine_chunks()):
            found[place].add(clue)
        if places := sorted(at for at, clues in found.items() if self._clues.suggest(clues)):
            self.rejects[part] = rows.take(places)
        is_abridged = pc.match_substring_regex(rows["raw_text"], r"^(\{|$)")
        return set(rows["read_id"].filter(is_abridged).unique().to_pylist())

    def _judge(self, load: Entry, is_found: bool) -> None:
        """Delete a file that gave no rows only on strong clues, since others may be in it."""
        found = set() if is_found else self._in_original(load)
        if load.reason and not is_found:
            found.update(clue for _, clue in self._clues.found_in(pa.array([load.reason])))
        if is_found or self._clues.show(found):
            self.others.add(load.load_id)
            self.doubtful.pop(load.load_id, None)
        elif self._clues.suggest(found):
            self.doubtful[load.load_id] = "it has a value that only the erased rows had"

    def _in_original(self, load: Entry) -> set[str]:
        ledger = self.matches.ledger
        if load.loses_original or not original(ledger.storage, load.original_path):
            return set()
        for member in unpacked(ledger.workspace, ledger.storage, load):
            # A Mac's or an editor's own file in a zip is not worth a warning.
            if member.problem and load.status == Status.NOT_READ:
                return set()
            try:
                if not member.problem:
                    return self._clues.in_file(member.file)
            except BadFileError:
                break
        self.doubtful[load.load_id] = "it cannot be searched"
        return set()
