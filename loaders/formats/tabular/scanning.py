"""A table's lines as columns of text. Each is a header, a record, a reject, or skipped."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pyarrow as pa

from loaders.errors import BadFileError
from loaders.formats import matching
from loaders.formats.ahead import side_by_side
from loaders.formats.table import Chunk
from loaders.formats.tabular import controls, rows, totals, workbook
from loaders.formats.tabular.columns import Lines, split_block
from loaders.formats.tabular.declared import DeclaredHeader
from loaders.formats.tabular.footer import Footer
from loaders.formats.tabular.locate import TextTable
from loaders.formats.tabular.rows import Block, Row
from loaders.formats.tabular.sieve import Sieve
from loaders.records import InputFile, RawTable


class Scan:
    """One pass over a table."""

    def __init__(self, file: InputFile, table: TextTable, declared: RawTable) -> None:
        self.file, self.table, self.declared = file, table, declared
        self.layout, self.spec = table.layout, declared.spec
        self.names = matching.wanted(self.layout.headers, declared)
        self.places = matching.matched(self.layout.headers, declared)
        # A new column has no say in which lines are records.
        self.own = {at for each in self.places.values() for at in each} or set(self.names)
        self.sieve = Sieve(self.spec, self.layout.dialect)
        self.footer = Footer(self.layout, self.spec.footer, self.sieve.emptied)

    def lines(self) -> Iterator[Lines]:
        """What the patterns and the footer leave, in the columns that are not ignored."""
        times = [each.name for each in self.declared.columns if each.data_type == "timestamp"]
        timestamps = tuple(at for name in times for at in self.places.get(name, ()))
        split = partial(
            split_block, replace(self.layout.dialect, timestamps=timestamps), self.names
        )
        blocks = self.footer.cut_from(map(self._sifted, self.table.blocks()))
        return map(split, blocks) if self.table.is_whole else side_by_side(split, blocks)

    def totals_in(self, lines: Lines) -> dict[int, totals.Total]:
        if self.spec.totals == "keep":
            return {}
        # The shipped areas have no setting with which to say that such a row is a record.
        is_own = self.declared.is_read_again or not self.declared.name
        found = totals.among(lines.only(self.own), in_any_column=is_own)
        for at in list(found) if self.spec.keep else ():
            text = lines.text_of(at)
            if self.sieve.keeps(Row(0, self.layout.dialect.cells(text), text)):
                del found[at]
        return found

    def chunks(self) -> Iterator[Chunk]:
        layout, spec, summed = self.layout, self.spec, self._summed()
        sums, last_total = controls.Sums(set(summed.values())), list[str]()
        rejects, skipped = layout.rejects, self.table.outside + self._titles()
        count = records = rejected = 0
        for lines in self.lines():
            count += len(lines.line_numbers) + len(lines.rejects)
            lines = lines.without(lines.only(self.own).headings(layout))
            if self.table.sheet and self.table.sheet.has_unsaved:
                unsaved = lines.only(self.own).holding(workbook.UNSAVED)
                lines = lines.rejecting(unsaved, workbook.UNSAVED_REASON)
            if (found := self.totals_in(lines)) and spec.totals:
                last_total = layout.dialect.cells(lines.text_of(max(found)))
                lines, skipped = lines.without(found), skipped + len(found)
            elif found:
                lines = lines.rejecting(found, totals.REASON)
            sums.add(lines.texts)
            records += len(lines.line_numbers) + len(lines.rejects)
            rejected += len(lines.rejects)
            yield Chunk({"": lines.part}, lines.text_of, [*rejects, *lines.rejects])
            rejects = ()
        self.footer.check_count(count + self.sieve.skipped)
        if notes := self.footer.rejects(matching.reads_all(layout.headers, self.declared)):
            yield Chunk({"": lines.take(pa.array([], pa.int64())).part}, lines.text_of, notes)

        result, name = self.file.result, self.table.name
        skipped += self.sieve.skipped + self.footer.skipped
        result.skipped[name] = skipped
        all_lines = count + skipped + layout.has_header * spec.header_rows
        counts = {controls.ROWS: records, controls.LINES: all_lines}
        controls.check(spec.control, self.sieve.controls, counts, sums, summed)
        if spec.totals == "check" and self.declared.name and not rejected:
            unmet = controls.unmet_totals(last_total, sums, summed, name)
            result.findings += [each for each in unmet if each not in result.findings]

    def _sifted(self, block: Block) -> Block:
        block = self.sieve.sifted(block)
        DeclaredHeader(self.declared).check_comments(self.layout, self.sieve.comments)
        return block

    def _titles(self) -> int:
        """The lines above the header that neither a pattern takes nor are rejected."""
        above = self.sieve.sifted(self.table.above())
        return len(list(rows.split(above.text, self.layout.dialect))) - len(self.layout.rejects)

    def _summed(self) -> dict[str, int]:
        """The places of the columns whose sums the file states."""
        stated = controls.columns_of(self.spec.control)
        if unknown := stated - self.places.keys():
            raise BadFileError(
                f"its control states the sum of {min(unknown)}, which is none of its columns "
                f"({', '.join(self.places)}). Name the group after one, or `rows`."
            )
        if self.spec.totals == "check":
            stated |= {each.name for each in self.declared.columns if each.is_number}
        return {name: at[0] for name, at in self.places.items() if name in stated}
