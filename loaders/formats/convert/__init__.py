"""A table's chunks as typed rows of the declared columns, and a Reject for each that does not fit.

Every format ends here, so this is where headers are matched, values typed and needs checked.
"""

import json
from collections.abc import Iterator, Sequence
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from loaders.errors import BadFileError
from loaders.formats import headers, matching
from loaders.formats.convert.conventions import Conventions
from loaders.formats.convert.values import beside, typed
from loaders.formats.table import Chunk, FileTable, Frame
from loaders.formats.text import spelt, trimmed
from loaders.records import RawBatch, RawTable, Reject


def convert(table: FileTable, declared: RawTable) -> Iterator[RawBatch]:
    earlier = table.file.result.records or 0  # of its other sheets
    converter = _Converter(table, declared)
    for number, chunk in enumerate(table.scan()):
        if not number:
            converter.conventions.start(chunk)
        yield from converter.batches(chunk)
    converter.conventions.check()
    table.file.result.records = earlier + converter.records
    if table.format == "xml" and not (table.name or converter.records):
        raise BadFileError(
            "it is XML or HTML with no records. Check that it is in the right folder."
        )


class _Converter:
    def __init__(self, table: FileTable, declared: RawTable) -> None:
        self.table, self.declared, self.result = table, declared, table.file.result
        self.conventions = Conventions(table, declared)
        self.records = 0  # as they were scanned, before any was judged
        self._is_first = True

    def batches(self, chunk: Chunk) -> list[RawBatch]:
        """One of the records and one of each list. A record is loaded or rejected whole."""
        if self._is_first and not self.table.headers and len(chunk.records.line_numbers):
            # A later chunk may be a few stray records, and those are rejected one by one.
            matching.required(list(chunk.records.columns), self.declared)
            self._is_first = False
        converted, reasons, unread = [], dict[int, str](), list[str]()
        for path, frame in chunk.frames.items():
            if declared := matching.of_list(self.declared, path):
                rows, faults = self.rows(declared, frame)
                converted.append((declared, rows))
                lines = frame.line_numbers.take(pa.array(faults, pa.int64())).to_pylist()
                reasons = dict(zip(lines, faults.values(), strict=True)) | reasons
                unread += (
                    f"{path}.{name}" if path else name for name in self._unread(declared, frame)
                )
            else:
                self._refuse_list_for_value(path)
                unread.append(path)
        self.result.headers |= {name: self.result.headers.get(name, False) for name in unread}

        bad = pa.array(reasons, pa.int64())
        count = self._lines_among(chunk.records.line_numbers) + len(chunk.rejects)
        rejects, headings = self._rejects(chunk, reasons, has_unread=bool(unread))
        self.records += count - headings
        batches = []
        for declared, rows in converted:
            rows = rows.filter(pc.invert(pc.is_in(rows["line_number"], bad))) if reasons else rows
            own = (rejects, self._lines_among(rows["line_number"]))
            batches.append(
                RawBatch(declared, rows, *(own if declared is self.declared else ((), 0)))
            )
        return batches

    def _lines_among(self, line_numbers: pa.Array) -> int:
        """Records are counted as the file has them, though one may be unpivoted to many rows."""
        return len(pc.unique(line_numbers) if self.declared.spec.unpivot else line_numbers)

    def rows(self, declared: RawTable, frame: Frame) -> tuple[pa.Table, dict[int, str]]:
        """All of a frame's rows, and why some of them do not fit, by their places in it."""
        names = list(frame.columns)
        places = matching.matched(names, declared)
        matching.note_read(self.table.file, declared, names, places)
        values, reasons = {"line_number": frame.line_numbers}, dict[int, str]()
        for column in declared.columns:
            if column.name in places:
                own = [names[at] for at in places[column.name]]
                values[column.name], faults = typed(column, frame, own, self.conventions)
                reasons = faults | reasons
                if column.beside:
                    values[column.beside] = beside(column, frame.columns[own[0]], self.conventions)
            elif column.origin == "position":
                values[column.name] = frame.positions
            elif column.origin == "parent_position":
                values[column.name] = frame.parent_positions
            elif column.origin == "sheet":
                sheet = self.table.name if self.table.format == "workbook" else None
                values[column.name] = pa.repeat(
                    pa.scalar(sheet, pa.string()), len(frame.line_numbers)
                )
        if labels := reasons and frame.columns.get(declared.spec.unpivot_name):
            reasons = {at: f"{reason}, under {labels[at]}" for at, reason in reasons.items()}
        if others := _for_rest(declared, frame):
            values[declared.spec.rest] = pa.array(_as_json(frame, others), pa.string())
        return pa.table(values), _unmet_needs(declared, values) | reasons

    def _unread(self, declared: RawTable, frame: Frame) -> list[str]:
        """The columns that no table keeps. One with neither a header nor a value is none."""
        written = dict(zip(matching.distinct(self.table.headers), self.table.headers, strict=True))
        names = list(written or frame.columns)
        kept = _for_rest(declared, frame)
        return [
            name
            for name in matching.spare(names, matching.matched(names, declared))
            if name not in kept
            if written.get(name)
            or name not in frame.columns
            or frame.columns[name].null_count < len(frame.line_numbers)
        ]

    def _rejects(
        self, chunk: Chunk, reasons: dict[int, str], has_unread: bool
    ) -> tuple[list[Reject], int]:
        """The chunk's rejects, and how many more lines only repeat the header.

        Rejects are published, so their text holds no value of a column that no table keeps.
        """
        if not (reasons or chunk.rejects):
            return [], 0
        records = chunk.records
        indices = pc.index_in(pa.array(reasons, pa.int64()), records.line_numbers)
        texts = map(chunk.text_of, indices.to_pylist())
        found = [*chunk.rejects, *map(Reject, reasons, reasons.values(), texts)]
        rejects = sorted(each for each in found if not self.table.is_heading(each))
        # Without a header, a line that could not be split may hold any member.
        withheld = chunk.rejects if has_unread or not self.table.headers else ()
        shown = {each.line_number: "" for each in withheld}
        if has_unread:
            names = list(records.columns)
            spare = matching.spare(names, matching.matched(names, self.declared))
            own = {name: records.columns[name].take(indices) for name in names if name not in spare}
            some = Frame(own, records.line_numbers.take(indices))
            shown |= zip(reasons, (text or "" for text in _as_json(some, list(own))), strict=True)
        safe = [e._replace(raw_text=shown.get(e.line_number, e.raw_text)) for e in rejects]
        return safe, len(found) - len(rejects)

    def _refuse_list_for_value(self, path: str) -> None:
        for declared in (self.declared, *self.declared.lists):
            outer, own = headers.key(declared.spec.list_path), headers.key(path)
            if own.startswith(outer) and matching.matched([own.removeprefix(outer)], declared):
                raise BadFileError(
                    f"a record has a list of {path}, which is declared as one value. Fix the file, "
                    f"or delete that column and run `filemart add {self.table.file.area}` on this "
                    "one."
                )


def _unmet_needs(declared: RawTable, values: dict[str, pa.Array]) -> dict[int, str]:
    """A column from the file's path or from SQL is filled later, and then checked."""
    later = {each.name for each in declared.columns if each.origin} - values.keys()
    reasons: dict[int, str] = {}
    for need in (each for each in declared.needs if later.isdisjoint(each.columns)):
        present = [values[name] for name in need.columns if name in values]
        if not all(each.null_count for each in present):
            continue
        nulls = (each.is_null() for each in present)
        lacks = reduce(pc.and_, nulls, pa.repeat(True, len(values["line_number"])))
        reasons = dict.fromkeys(pc.indices_nonzero(lacks).to_pylist(), f"no {need.what}") | reasons
    return reasons


def _for_rest(declared: RawTable, frame: Frame) -> list[str]:
    """The undeclared columns, if the table has a column for them that the file leaves empty."""
    if not declared.spec.rest:
        return []
    names = list(frame.columns)
    places = matching.matched(names, declared)
    own = (frame.columns[names[at]] for at in places.get(declared.spec.rest, ()))
    is_free = all(cells.null_count == len(cells) for cells in own)
    return matching.spare(names, places) if is_free else []


def _as_json(frame: Frame, names: Sequence[str]) -> list[str | None]:
    """The filled cells of these columns, as one object for each row that has any."""
    cells = {name: trimmed(spelt(frame.columns[name])) for name in names}
    rows = pa.table(cells).to_pylist() if cells else [{}] * len(frame.line_numbers)
    filled = ({name: cell for name, cell in row.items() if cell} for row in rows)
    return [json.dumps(row, ensure_ascii=False) if row else None for row in filled]
