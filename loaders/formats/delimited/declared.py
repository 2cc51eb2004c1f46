"""Find a declared table by its headers, and refuse headers that would misplace its values."""

from dataclasses import dataclass
from functools import cached_property

from loaders.errors import BadFileError
from loaders.formats import headers, shape
from loaders.formats.delimited import layout
from loaders.formats.delimited.layout import Head, Layout
from loaders.formats.delimited.rows import cells_of
from loaders.records import RawTable, Reject
from loaders.settings import Column


@dataclass(frozen=True)
class Declared:
    table: RawTable
    header_optional: bool
    optional_columns: int

    @cached_property
    def _columns(self) -> list[Column]:
        return [column for column in self.table.columns if not column.origin]

    @property
    def widths(self) -> range:
        """How many fields a row may have in a file with no header."""
        most = len(self._columns)
        return range(most - self.optional_columns, most + 1) if self.header_optional else range(0)

    def places_of(self, places: headers.Places, *data_types: str) -> tuple[int, ...]:
        names = (
            column.name for column in self.table.columns if column.data_type.startswith(data_types)
        )
        return tuple(place for name in names for place in places.get(name, ()))

    def layout_in(self, head: Head) -> Layout:
        """The header is the row above the data that names most of the table's columns."""
        names = [column.name for column in self._columns]
        width = layout.usual_width(head.rows)
        at, most, count = 0, 0, self.table.spec.header_rows
        for index, row in enumerate(head.rows):
            is_data = layout.is_data(row, max(width, len(row.cells)))
            if is_data and (self.header_optional or most >= 2):
                break
            matches = self._names_in(layout.joined(head, index, count).rows[index].cells)
            if matches > most:
                at, most = index, matches
        if self.header_optional and most < 2:
            return layout.without_header(head, names, self.optional_columns)
        head = layout.joined(head, at, count)
        header = layout.row_at(head, at)
        last = headers.matched(header.cells, self.table).get(names[-1])
        optional = self.optional_columns if last in (None, (len(header.cells) - 1,)) else 0
        # Rows may have the optional columns though their header does not.
        unnamed = () if last else names[len(names) - optional :]
        found = layout.with_header(head, header, optional, unnamed)
        places = shape.places(found.headers, self.table)
        _refuse_rivals(found, places, units_differ=not self.table.is_shipped)
        self._refuse_stand_ins(found, places)
        return found

    def is_header_again(self, reject: Reject, found: Layout) -> bool:
        """Files joined end to end repeat their header. One that differs moves the rows below it."""
        cells = cells_of(reject.raw_text.partition("\n")[0], found.dialect.delimiter)
        if any(map(layout.VALUE.fullmatch, cells)) or self._names_in(cells) < 2:
            return False
        before, after = (shape.matched(each, self.table) for each in (found.headers, cells))
        if all(before.get(name) == place for name, place in after.items()):
            return len(after) >= len(before) - self.optional_columns
        raise BadFileError(
            f"line {reject.line_number:,} is the header of another table, with other columns. "
            "Save each table as a file of its own."
        )

    @cached_property
    def _known(self) -> set[str]:
        return headers.known_keys(self.table)

    def _names_in(self, cells: list[str]) -> int:
        # A device may well be called "light".
        if self.header_optional and any(map(layout.VALUE.fullmatch, cells)):
            return 0
        return len(self._known.intersection(map(headers.key_without_unit, cells)))

    def _refuse_stand_ins(self, found: Layout, places: headers.Places) -> None:
        """In a table of fixed layout, an unknown header in a missing column's place may be it."""
        used = {place for each in places.values() for place in each}
        columns = self._columns[: self.widths.start]
        if any(places.get(each.name, (at,)) != (at,) for at, each in enumerate(columns)):
            return
        for at, (column, header) in enumerate(zip(columns, found.headers, strict=False)):
            if column.name not in places and at not in used:
                raise BadFileError(
                    f"column {at + 1} is headed {header[:60]!r} where {column.name} is expected. "
                    f"Head it {column.name}, or add an empty column of that name."
                )


def _refuse_rivals(found: Layout, places: headers.Places, units_differ: bool) -> None:
    """A header may stand twice, as after a join, but only over the same values."""
    keys = [
        (headers.key_without_unit(name) or name, units_differ and shape.unit_of(name))
        for name in found.headers
    ]
    used = {place for each in places.values() for place in each}
    for own in sorted(at for at in used if found.headers[at]):
        for rival in (at for at in range(len(keys)) if keys[at] == keys[own] and at not in used):
            rows = (row.cells for row in found.sample if rival < len(row.cells))
            if any(cells[own] != cells[rival] for cells in rows):
                raise BadFileError(
                    f"columns {own + 1} and {rival + 1} are both headed {found.headers[own]}, and "
                    "differ. Delete or rename one."
                )
