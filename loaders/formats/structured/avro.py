"""Avro container files of any schema and codec, read with fastavro.

A file that is cut, damaged or no container raises BadFileError, without the file's name. No reader
can see a cut that falls exactly between two blocks, or a changed byte where the codec has no
checksum.
"""

import bz2
import io
import itertools
import json
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import cramjam
import fastavro
from fastavro.read import BLOCK_READERS

from loaders.errors import BadFileError
from loaders.formats.containers import is_machine_fault
from loaders.formats.containers.compressions import zstd
from loaders.formats.detect import AVRO_MAGIC
from loaders.formats.structured.avro_types import unreadable_in, with_floats_marked
from loaders.formats.structured.values import Numbered
from loaders.records import InputFile, Reject

MAX_BLOCK_BYTES = 256 << 20

_SYNC_BYTES = 16
_DEFLATE_MAX_RATIO = 1032
_OPENERS: dict[str, Any] = {"bzip2": bz2.open, "xz": lzma.open, "zstandard": zstd.open}


def schema(file: InputFile) -> Any:
    """The writer's schema, as JSON values. A named type is spelled out where it is first used."""
    with file.open() as stream:
        return _open(stream).writer_schema


def records(file: InputFile) -> Iterator[Numbered | Reject]:
    """Each record as Python values: unions resolved, logical types as datetime, Decimal or UUID.

    A record that holds an Unreadable value comes as a Reject.
    """
    written = schema(file)
    marked = fastavro.parse_schema(with_floats_marked(written))

    def decode(block: Any) -> Iterator[Any]:
        return (fastavro.schemaless_reader(block.bytes_, marked) for _ in range(block.num_records))

    found = enumerate(decoded(file, decode), 1)
    return itertools.starmap(_or_reject, found) if "logicalType" in str(written) else found


def _or_reject(number: int, record: Any) -> Numbered | Reject:
    if (bad := unreadable_in(record)) is None:
        return number, record
    return Reject(number, f"its {bad} is out of range", json.dumps(record, default=str))


def decoded(file: InputFile, decode: Callable[[Any], Iterator[Any]]) -> Iterator[Any]:
    """What `decode` makes of each of fastavro's blocks, all of whose records it must read."""
    with file.open() as stream:
        blocks, size, done = _open(stream), file.size, 0
        while stream.tell() < size:
            with _as_damage(f"after record {done:,}" if done else "in its first block"):
                packed = _peek_at_block(stream, size, blocks.codec)
                block = next(blocks)
                if blocks.codec == "snappy":  # fastavro skips this checksum
                    crc = zlib.crc32(block.bytes_.getvalue()).to_bytes(4, "big")
                    if not packed.endswith(crc):
                        raise ValueError("a block does not match its checksum")
                yield from decode(block)
                if block.bytes_.read(1):
                    raise ValueError("a block holds more records than it says")
            done += block.num_records
        file.result.records = done


def _open(stream: BinaryIO) -> Any:
    start = stream.read(len(AVRO_MAGIC))
    if not start:
        raise BadFileError("it is empty, with no Avro container header. Send the file again.")
    if not AVRO_MAGIC.startswith(start):
        raise BadFileError(
            "it has no Avro container header. Write it as a container file, which holds its schema."
        )
    stream.seek(0)
    with _as_damage("in its header"):
        try:
            blocks = fastavro.block_reader(stream)
        except (ValueError, MemoryError, IndexError) as error:
            # fastavro tells a cut from other faults only by what it was handling at the time.
            if isinstance(error.__context__ or error, EOFError | MemoryError | IndexError):
                raise EOFError from error
            raise
        if _takes_no_bytes(blocks.writer_schema, set()):
            raise BadFileError("its schema has no field that can hold a value. Check the writer.")
    if blocks.codec not in BLOCK_READERS:
        raise BadFileError(f"its codec, {blocks.codec[:40]!r}, is unknown. Write it with deflate.")
    return blocks


@contextmanager
def _as_damage(place: str) -> Iterator[None]:
    """fastavro and the codecs raise errors of a dozen types on bad bytes."""
    try:
        yield
    except (BadFileError, MemoryError):
        raise
    except Exception as error:
        if is_machine_fault(error):
            raise
        is_cut = isinstance(error, EOFError)
        fault = f"cut short {place}" if is_cut else f"damaged {place} ({str(error)[:100]})"
        raise BadFileError(f"it is {fault}. Send the whole file again.") from error


def _peek_at_block(stream: BinaryIO, size: int, codec: str) -> bytes:
    """fastavro believes a block's length, unpacks it whole, and takes a cut count for the end."""
    start = stream.tell()
    try:
        count, length = (fastavro.schemaless_reader(stream, "long") for _ in range(2))
    except IndexError as error:
        raise EOFError from error
    if not isinstance(count, int) or not isinstance(length, int) or min(count, length) < 0:
        raise ValueError("a block has a negative size")
    if stream.tell() + length + _SYNC_BYTES > size:
        raise EOFError
    if length > MAX_BLOCK_BYTES or _unpacks_too_large(packed := stream.read(length), codec):
        raise BadFileError(
            f"a block is over the limit of {MAX_BLOCK_BYTES >> 20} MB unpacked. "
            "Write it with smaller blocks."
        )
    stream.seek(start)
    return packed


def _unpacks_too_large(packed: bytes, codec: str) -> bool:
    if codec == "deflate" and len(packed) * _DEFLATE_MAX_RATIO > MAX_BLOCK_BYTES:
        unpacked = zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, MAX_BLOCK_BYTES + 1)
        return len(unpacked) > MAX_BLOCK_BYTES
    if codec == "lz4":  # this and snappy start with their unpacked size
        return int.from_bytes(packed[:4], "little") > MAX_BLOCK_BYTES
    if codec == "snappy":
        return bool(cramjam.snappy.decompress_raw_len(packed) > MAX_BLOCK_BYTES)
    if codec in _OPENERS:
        with _OPENERS[codec](io.BytesIO(packed)) as stream:
            return bool(stream.seek(MAX_BLOCK_BYTES + 1, os.SEEK_CUR) > MAX_BLOCK_BYTES)
    return False


def _takes_no_bytes(kind: Any, empty_names: set[str]) -> bool:
    """A count of such values is bounded by nothing, so a few bytes could fill the memory."""
    match kind:
        case str():
            return kind == "null" or kind in empty_names
        case list():
            for branch in kind:
                _takes_no_bytes(branch, empty_names)
        case {"type": "map", "values": values}:
            _takes_no_bytes(values, empty_names)
        case {"type": "array", "items": items} if _takes_no_bytes(items, empty_names):
            raise BadFileError("its schema has an array that can hold no value. Check the writer.")
        case {"name": name, "fields": fields}:
            empty = [_takes_no_bytes(field["type"], empty_names) for field in fields]
            empty_names.update([name] if all(empty) else [])
            return all(empty)
        case {"name": name, "size": 0}:
            empty_names.add(name)
            return True
        case {"type": "null"}:
            return True
    return False
