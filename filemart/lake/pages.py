"""Search the ledger's entries a page at a time. A million of them take 600 MB once decoded."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from filemart.lake.entries import ENTRY_SCHEMA, NO_ENTRIES

PAGE_ENTRIES = 10_000

# Most questions are about these, and they are small enough to keep decoded.
_NARROW = {"area", "status", *(field.name for field in ENTRY_SCHEMA if field.type != pa.string())}
_KEPT = {*_NARROW, "file_key"}  # which every load asks about twice


class StoredPage:
    """A row group of a checkpoint, which decodes only the columns that it is asked for."""

    def __init__(self, file: pq.ParquetFile, row_group: int) -> None:
        self._read = partial(file.read_row_group, row_group, use_threads=False)
        self._kept: dict[str, pa.ChunkedArray] = {}

    def column(self, name: str) -> pa.ChunkedArray:
        if name in self._kept:
            return self._kept[name]
        found = self._read([name])
        if found.num_columns:
            values = found.column(0)
        else:  # an earlier format lacks it
            values = pa.chunked_array([pa.nulls(found.num_rows, ENTRY_SCHEMA.field(name).type)])
        if name in _KEPT:
            self._kept[name] = values
        return values


Page: TypeAlias = StoredPage | pa.Table


def search(
    pages: Iterable[Page], columns: Sequence[str], wanted: Mapping[str, Collection[Any]]
) -> pa.Table:
    """These columns of the entries whose fields have the wanted values, in the pages' order."""
    found = [NO_ENTRIES.select(columns)]
    cheapest_first = sorted(wanted, key=lambda name: name not in _NARROW)
    tests = {name: _is_among(wanted[name], name) for name in cheapest_first}
    for page in pages if all(wanted.values()) else ():
        fits = pa.scalar(True)
        for name, test in tests.items():
            fits = pc.and_(fits, test(page.column(name)))
            if not pc.any(fits).as_py():
                break
        else:
            rows = pa.table([page.column(name) for name in columns], schema=found[0].schema)
            found.append(fitting(rows, fits) if tests else rows)
    return pa.concat_tables(found)


def fitting(rows: pa.Table, fits: pa.ChunkedArray) -> pa.Table:
    """A filter that copies nothing if all rows pass."""
    return rows if pc.all(fits).as_py() else rows.filter(fits)


def _is_among(values: Collection[Any], name: str) -> Callable[[pa.ChunkedArray], pa.ChunkedArray]:
    if isinstance(values, range) and values.step == 1:
        start, stop = pa.scalar(values.start), pa.scalar(values.stop)
        return lambda column: pc.fill_null(
            pc.and_(pc.greater_equal(column, start), pc.less(column, stop)), False
        )
    return partial(pc.is_in, value_set=pa.array(list(values), ENTRY_SCHEMA.field(name).type))
