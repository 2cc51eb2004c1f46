"""The quick way to timestamps: Arrow's own cast, wherever it agrees with `times.timestamp`."""

from contextlib import suppress
from datetime import datetime

import pyarrow as pa
import pyarrow.compute as pc

_START = r"^[12]\d{3}-\d\d-\d\d[T ]\d\d:\d\d"
_EARLIEST, _LATEST = (pa.scalar(datetime(year, 1, 1)).value for year in (1000, 3000))


def read(texts: pa.Array) -> pa.Array | None:
    """None unless all are ISO 8601."""
    first = texts.drop_null()[:1]
    if not pc.match_substring_regex(first, _START).true_count:  # a cast is slow to fail
        return None
    if pc.not_equal(pc.binary_slice(texts.cast(pa.binary()), 13, 14), b":").true_count:
        return None  # Arrow would also take an hour alone
    with suppress(pa.ArrowInvalid):
        zone = "UTC" if pc.match_substring_regex(first, r":.*[-+Z]").true_count else None
        unit = "ns" if pc.max(pc.binary_length(texts)).as_py() > 26 else "us"
        values = texts.cast(pa.timestamp(unit, zone)).cast(pa.timestamp("us"), safe=False)
        least, most = pc.min_max(values).values()
        if least.value >= _EARLIEST and most.value < _LATEST:  # Arrow would also take the year 0
            return values
    return None
