"""Change a scanned table before it is converted. `add` and a run both see the changed table."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from loaders.errors import BadFileError
from loaders.formats import headers, matching
from loaders.formats.structured.values import as_json
from loaders.formats.table import Chunk, FileTable, Frame
from loaders.formats.tabular.rows import Dialect, Row
from loaders.formats.tabular.sieve import Sieve
from loaders.formats.text import may_have, spelt, trimmed
from loaders.records import RawTable
from loaders.settings import UNPIVOTED, Column, SourceSpec


def without_formulas(table: FileTable) -> FileTable:
    """Exports write ="0123" so that Excel keeps the zero."""

    def plain(cells: pa.Array) -> pa.Array:
        if not (may_have(cells, b"=") and pc.starts_with(cells, '="').true_count):
            return cells
        return pc.replace_substring_regex(cells, r'^="([^"]*)"\s*$', r"\1")

    def changed(chunk: Chunk) -> Chunk:
        columns = {name: plain(cells) for name, cells in chunk.records.columns.items()}
        return chunk._replace(frames={"": chunk.records._replace(columns=columns)})

    return _with_chunks(table, changed) if table.format == "text" else table


def sifted(table: FileTable, spec: SourceSpec) -> FileTable:
    """Where there are no lines, patterns see a record's columns as CSV, and as JSON of texts."""
    if spec.control:
        raise BadFileError(
            f"it is {table.format}, so it has no line for `control` to check. Drop it as text or "
            "a workbook, or delete that setting."
        )
    sieve = Sieve(spec, Dialect(","))

    def is_kept(record: dict[str, str]) -> bool:
        return not sieve.takes(Row(0, list(record.values()), as_json(record)))

    def scan() -> Iterator[Chunk]:
        skipped = 0
        for chunk in table.scan():
            texts = {k: trimmed(spelt(v)).fill_null("") for k, v in chunk.records.columns.items()}
            records = pa.table(texts).to_pylist()
            kept = [at for at, record in enumerate(records) if is_kept(record)]
            skipped += len(records) - len(kept)
            yield chunk.take(kept) if len(kept) < len(records) else chunk
        table.file.result.skipped[table.name] = skipped

    return replace(table, scan=scan) if sieve.has_patterns else table


def as_in_file(declared: RawTable, found: Sequence[str] = ()) -> RawTable:
    """The declared table before it is unpivoted, in a file with these headers."""
    if not declared.columns:
        return declared
    made = {declared.spec.unpivot_name, UNPIVOTED}
    wide = (Column(each, "varchar", optional=True) for each in _labels(declared.spec, found))
    return replace(
        declared,
        columns=(*(each for each in declared.columns if each.name not in made), *wide),
        needs=tuple(each for each in declared.needs if made.isdisjoint(each.columns)),
    )


def unpivoted(table: FileTable, spec: SourceSpec) -> FileTable:
    """A line becomes a row for each matching header. Those rows share its line number."""
    made = [spec.unpivot_name, UNPIVOTED]

    def long(frame: Frame) -> Frame:
        labels, count = _labels(spec, list(frame.columns)), len(frame.line_numbers)
        kept = {name: cells for name, cells in frame.columns.items() if name not in labels}
        if not count:
            return frame._replace(columns=kept | dict.fromkeys(made, pa.array([], pa.string())))
        _check(spec, labels, list(kept))
        cells = [frame.columns[name] for name in labels]
        if len({each.type for each in cells}) > 1:
            cells = [spelt(each) for each in cells]
        rows = pa.arange(0, count * len(labels))
        line = pc.divide(rows, len(labels))
        place = pc.subtract(rows, pc.multiply(line, len(labels)))
        columns = {name: each.take(line) for name, each in kept.items()}
        columns[spec.unpivot_name] = pa.array(labels.values(), pa.string()).take(place)
        columns[UNPIVOTED] = pa.concat_arrays(cells).take(pc.add(pc.multiply(place, count), line))
        return Frame(columns, frame.line_numbers.take(line))

    def changed(chunk: Chunk) -> Chunk:
        width = len(_labels(spec, list(chunk.records.columns)))
        return chunk._replace(
            frames={**chunk.frames, "": long(chunk.records)},
            text_of=lambda index: chunk.text_of(index // width),
        )

    if table.headers:
        labels = _labels(spec, table.headers)
        if len(labels) < sum(each in labels for each in table.headers):
            twice = next(each for each in labels if table.headers.count(each) > 1)
            raise BadFileError(f"two columns are headed {twice}. Delete or rename one.")
    names = [each for each in table.headers if not _labels(spec, [each])]
    # A column with no header is named for its place in the file, which must not change.
    written = dict(zip(matching.distinct(table.headers), table.headers, strict=True))
    names = [name for name, own in written.items() if own in names]
    return replace(_with_chunks(table, changed), headers=table.headers and [*names, *made])


def _labels(spec: SourceSpec, names: Sequence[str]) -> dict[str, str]:
    """The matching headers, each with the value that it gives to the new column."""
    pattern = re.compile(spec.unpivot.partition("=")[2])
    found = ((name, pattern.search(name)) for name in names if name)
    return {name: (match[1] if match.groups() else "") or name for name, match in found if match}


def _check(spec: SourceSpec, labels: dict[str, str], others: Sequence[str]) -> None:
    if not labels:
        raise BadFileError(
            f"none of its headers ({', '.join(others[:10])[:200]}) matches `{spec.unpivot}`. "
            "Check the file and the setting `unpivot`."
        )
    seen: dict[str, str] = {}
    for name, label in labels.items():
        if (first := seen.setdefault(label, name)) != name:
            raise BadFileError(
                f"{first} and {name} both give the {spec.unpivot_name} {label}. Change the "
                "pattern of `unpivot` so that its group tells them apart."
            )
    for name in others:
        if headers.key(name) in (headers.key(spec.unpivot_name), UNPIVOTED):
            raise BadFileError(f"it has a column {name}, which `unpivot` also makes. Rename it.")


def _with_chunks(table: FileTable, change: Callable[[Chunk], Chunk]) -> FileTable:
    def scan() -> Iterator[Chunk]:
        return map(change, table.scan())

    return replace(table, scan=scan)
