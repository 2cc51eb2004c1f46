"""Find a declared table by its headers, and refuse headers that would misplace its values."""

from dataclasses import dataclass
from functools import cached_property

from loaders.errors import BadFileError
from loaders.formats import headers, matching
from loaders.formats.tabular import header
from loaders.formats.tabular.dialect import VALUE, Head, has_values, usual_width
from loaders.formats.tabular.header import Layout
from loaders.formats.tabular.rows import Row
from loaders.records import RawTable, Reject


@dataclass(frozen=True)
class DeclaredHeader:
    table: RawTable
    line: int = 0  # where the user says that it is, in samples that have no declared columns yet

    def layout(self, head: Head) -> Layout:
        spec = self.table.spec
        if spec.header and head.left_out:
            is_known = self._names or spec.names or self.line
            head = header.with_lost_header(
                head, self._is_header if is_known else None, bool(spec.only)
            )
        found = self._given(head) or self._found(head)
        if spec.ragged:
            found = header.ragged(found, self._widest(found))
        if self._names and (found.has_header or spec.header or spec.names):
            places = matching.required(found.headers, self.table)
            self._refuse_rivals(found, places)
            self._refuse_stand_ins(found, places)
        return header.aligned(found) if found.has_header and found.dialect.cuts else found

    def check_comments(self, found: Layout, comments: list[str]) -> None:
        """A log may go on with other fields."""
        for comment in () if found.has_header or self.table.spec.names else comments:
            names = header.in_comment(comment, found.dialect)
            if names != found.headers and self._is_header(Row(0, names, "")):
                raise BadFileError(
                    f"its columns change at the line {comment[:60]!r}. Split the file there."
                )

    def _given(self, head: Head) -> Layout | None:
        """The table whose headers are in the setting `names`, or in a comment above its rows."""
        spec, first = self.table.spec, head.rows[:1]
        if names := list(spec.names):
            keys = list(map(headers.key, names))
            own = (at for at, row in enumerate(head.rows) if [*map(headers.key, row.cells)] == keys)
            at = next(own, None)
            return header.headerless(head, names) if at is None else header.below(head, at)
        if not spec.header or self.line or any(map(self._is_header, head.rows)):
            return None
        for comment in reversed(head.comments):
            row = Row(0, header.in_comment(comment, head.dialect), "")
            fits = len(row.cells) == usual_width(head.rows) and all(map(has_values, first))
            if self._is_header(row) if self._names else fits and not has_values(row):
                return header.headerless(head, row.cells)
        return None

    def _found(self, head: Head) -> Layout:
        spec, names = self.table.spec, self._names
        if not names:
            at = next((at for at, row in enumerate(head.rows) if row.line_number == self.line), -1)
            if not spec.header and at < 0:
                return header.find(head, has_header=False)
            if at < 0:
                return header.below(head, header.first_full(head), 1, spec.optional_fields)
            return header.below(head, at, spec.header_rows, spec.optional_fields)
        # Files that need no header may have one all the same, but a device may be called "light".
        top = head if spec.header else header.above_values(head)
        at, count = header.most_named(top, self.is_name, spec.header_rows)
        if not spec.header and count < 2:
            return header.headerless(head, names, spec.optional_fields)
        found = header.below(head, at, spec.header_rows)
        last = matching.matched(found.headers, self.table).get(names[-1])
        if spec.optional_fields and not (last and any(found.headers[last[0] + 1 :])):
            # Rows may have the optional fields though their header does not.
            unnamed = () if last else names[-spec.optional_fields :]
            found = header.below(head, at, spec.header_rows, spec.optional_fields, unnamed)
        return found

    def _is_header(self, row: Row) -> bool:
        wanted = min(2, len(self._names or self.table.spec.names)) or 2
        return row.line_number == self.line > 0 or sum(map(self.is_name, set(row.cells))) >= wanted

    def _widest(self, found: Layout) -> int:
        """A lone row that is longer than all that is declared has gained a field by mistake."""
        widest = max(
            (at for row in found.sample for at, cell in enumerate(row.cells, 1) if cell.strip()),
            default=0,
        )
        if not (self._names and self.table.name):  # `add` is looking for columns
            return widest
        unnamed = [""] * max(widest, len(self._names))
        places = matching.matched([*found.headers, *unnamed], self.table).values()
        return max([min(widest, usual_width(found.sample)), *(max(at) + 1 for at in places)])

    @property
    def widths(self) -> range:
        """How many fields a row may have in a file with no header."""
        spec, most = self.table.spec, len(self._names)
        if spec.names:
            return range(len(spec.names), len(spec.names) + 1)
        return range(0) if spec.header else range(most - spec.optional_fields, most + 1)

    def is_name(self, cell: str) -> bool:
        return bool(self._keys) and headers.key_without_unit(cell) in self._keys

    def is_repeated(self, found: Layout, reject: Reject) -> bool:
        """Files joined end to end repeat their header. One that differs moves the rows below it."""
        cells = found.dialect.cells(reject.raw_text.partition("\n")[0])
        if any(map(VALUE.fullmatch, cells)) or sum(map(self.is_name, set(cells))) < 2:
            return False
        before, after = (matching.matched(each, self.table) for each in (found.headers, cells))
        if all(before.get(name) == place for name, place in after.items()):
            return len(after) >= len(before) - self.table.spec.optional_fields
        raise BadFileError(
            f"line {reject.line_number:,} is the header of another table, with other columns. "
            "To say which table is meant, run `filemart add NAME FILE --table N`."
        )

    @cached_property
    def _names(self) -> list[str]:
        return [column.name for column in self.table.columns if not column.origin]

    @cached_property
    def _keys(self) -> set[str]:
        return {
            spelling(name)
            for spelling in (headers.key, headers.key_without_unit)
            for column in self.table.columns
            for names in ((column.name,), column.aliases, *column.parts)
            for name in names
        } | set(map(headers.key, self.table.spec.names))

    def _refuse_stand_ins(self, found: Layout, places: matching.Places) -> None:
        """In a table of fixed layout, an unknown header in a missing column's place may be it."""
        used = {place for each in places.values() for place in each}
        names = [] if self.table.spec.names else self._names[: self.widths.start]
        if any(places.get(name, (at,)) != (at,) for at, name in enumerate(names)):
            return
        for at, (name, written) in enumerate(zip(names, found.headers, strict=False)):
            if name not in places and at not in used:
                raise BadFileError(
                    f"column {at + 1} is headed {written[:60]!r} where {name} is expected. "
                    f"Head it {name}, or add an empty column of that name."
                )

    def _refuse_rivals(self, found: Layout, places: matching.Places) -> None:
        """A header may stand twice, as after a join, but only over the same values.

        Rain (in) is another column than a declared Rain (mm), but either could be a declared Rain.
        """
        names = found.headers
        keys = [headers.key_without_unit(name) or name for name in names]
        used = {place for each in places.values() for place in each}
        for own in sorted(at for at in used if names[at]):
            is_exact = headers.key(names[own]) in self._keys
            for rival in (at for at, key in enumerate(keys) if key == keys[own] and at not in used):
                if is_exact and headers.unit_of(names[own]) != headers.unit_of(names[rival]):
                    continue
                rows = (row.cells for row in found.sample if max(own, rival) < len(row.cells))
                if any(cells[own] != cells[rival] for cells in rows):
                    raise BadFileError(
                        f"columns {own + 1} and {rival + 1} are both headed {names[own]}, and "
                        "differ. Delete or rename one."
                    )
