"""Rows in the binary format of COPY, which the server takes in much faster than CSV.

A row is its number of fields, and then each field's length and bytes. Numbers are big-endian.
Arrow's kernels do the work a column at a time. ADBC would too, but only on its own connection,
outside filemart's lock and transaction.
"""

import struct
from math import ceil

import pyarrow as pa
import pyarrow.compute as pc

_HEADER, _TRAILER = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"
# The server counts from 2000, and Arrow from 1970.
_EPOCHS = {pa.date32(): 10_957, pa.timestamp("us"): 10_957 * 86_400 * 10**6}
_BYTES = pa.large_binary()


def encode(rows: pa.RecordBatch) -> bytes:
    """All that one COPY reads. Each column must have exactly the type of the table's."""
    pieces = [struct.pack(">h", rows.num_columns)]
    for field in map(_field, rows.columns):
        pieces += [_big_endian(pc.binary_length(field).cast(pa.int32()).fill_null(-1)), field]
    encoded = _joined(*pieces, null_handling="replace")
    size = pc.sum(pc.binary_length(encoded), min_count=0).as_py()
    return b"".join([_HEADER, encoded.buffers()[2][:size], _TRAILER])


def _field(values: pa.Array) -> pa.Array:
    if values.type in (pa.string(), pa.binary()):
        return values.cast(_BYTES)
    if values.type == pa.bool_():
        return _big_endian(values.cast(pa.int8()))
    if values.type in _EPOCHS:
        return _big_endian(_since_2000(values))
    return _numeric(values) if pa.types.is_decimal(values.type) else _big_endian(values)


def _since_2000(moments: pa.Array) -> pa.Array:
    """DuckDB's infinities are the largest count and its negative. The server's low one is less."""
    most = 2 ** (moments.type.bit_width - 1) - 1
    counts = moments.view(pa.int32() if moments.type == pa.date32() else pa.int64())
    shifts = pc.if_else(pc.equal(counts, -most), 1, _EPOCHS[moments.type])
    shifts = pc.if_else(pc.equal(counts, most), 0, shifts)
    return pc.subtract(counts, shifts.cast(counts.type))


def _numeric(values: pa.Array) -> pa.Array:
    """The count of its groups of four digits, the first one's place, sign, scale and the groups."""
    scale = values.type.scale
    unscaled = values.view(pa.decimal128(values.type.precision, 0)).cast(pa.string())
    digits = pc.ascii_ltrim(unscaled, "-")
    longest = pc.max(pc.binary_length(digits)).as_py() or 0
    before, after = max(1, ceil((longest - scale) / 4)), ceil(scale / 4)  # groups, by the point
    digits = pc.ascii_lpad(digits, 4 * before + scale, "0")
    digits = pc.ascii_rpad(digits, 4 * (before + after), "0").cast(pa.binary())
    groups = (pc.binary_slice(digits, at, at + 4) for at in range(0, 4 * (before + after), 4))
    plus, minus = (struct.pack(">4h", before + after, before - 1, s, scale) for s in (0, 0x4000))
    head = pc.if_else(pc.starts_with(unscaled, "-"), minus, plus).cast(_BYTES)
    return _joined(head, *(_big_endian(group.cast(pa.int16())) for group in groups))


def _big_endian(numbers: pa.Array) -> pa.Array:
    return pc.binary_reverse(numbers.view(pa.binary(numbers.type.byte_width)).cast(_BYTES))


def _joined(*pieces: pa.Array | bytes, null_handling: str = "emit_null") -> pa.Array:
    typed = (pa.scalar(each, _BYTES) if isinstance(each, bytes) else each for each in pieces)
    return pc.binary_join_element_wise(*typed, pa.scalar(b"", _BYTES), null_handling=null_handling)
