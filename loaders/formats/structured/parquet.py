"""Parquet files, as Arrow batches or as Python values."""

from collections.abc import Iterator

import pyarrow as pa

from loaders.errors import BadFileError
from loaders.formats.containers import is_machine_fault
from loaders.formats.structured.values import Numbered
from loaders.records import InputFile


def batches(file: InputFile, size: int) -> Iterator[pa.RecordBatch]:
    import pyarrow.parquet as pq

    try:
        with file.open() as stream:
            # As nanoseconds, which is Arrow's default, Spark's INT96 9999-12-31 wraps to 1816.
            stored = pq.ParquetFile(
                stream,
                page_checksum_verification=True,
                pre_buffer=False,
                coerce_int96_timestamp_unit="us",
            )
            yield from stored.iter_batches(size, use_threads=False)
    except (OSError, pa.ArrowInvalid) as error:
        if is_machine_fault(error):
            raise
        raise BadFileError(
            f"the Parquet is cut short or damaged ({str(error)[:100]}). Get the file again."
        ) from error


def records(file: InputFile) -> Iterator[Numbered]:
    rows = (
        dict(zip(batch.column_names, row, strict=True))
        for batch in batches(file, 1000)
        for row in zip(*(as_meant(each).to_pylist() for each in batch.columns), strict=True)
    )
    return enumerate(rows, 1)


def as_meant(values: pa.Array) -> pa.Array:
    """With times in microseconds, and with the 32-bit float 0.1 as 0.1, not 0.10000000149."""
    kind = values.type
    if pa.types.is_timestamp(kind):
        return values.cast(pa.timestamp("us", kind.tz), safe=False)
    if pa.types.is_duration(kind):
        return values.cast(pa.duration("us"), safe=False)
    return values.cast(pa.string()).cast(pa.float64()) if kind == pa.float32() else values
