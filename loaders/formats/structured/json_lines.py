"""JSON Lines: a line at a time, or a block at a time through Arrow where that gives the same."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

import pyarrow as pa
import pyarrow.json

from loaders.errors import BadFileError
from loaders.formats import text
from loaders.formats.ahead import side_by_side
from loaders.formats.structured import flatten
from loaders.formats.structured.flatten import Declared, Steps
from loaders.formats.structured.json import EXACT
from loaders.formats.structured.values import Numbered
from loaders.formats.table import Chunk
from loaders.records import InputFile, Reject

BLOCK_LENGTH = 4 << 20
MAX_LINE_LENGTH = 16 << 20
LINES_TO_LEARN_FROM = 1000

Block = tuple[bytes, int, int]  # whole lines, the number of the first, and how many there are


def records(file: InputFile, decoder: json.JSONDecoder) -> Iterator[Numbered | Reject]:
    for data, first_line, _ in _blocks(file):
        yield from _lines(data, first_line, decoder)


def chunks(file: InputFile, declared: Declared) -> Iterator[Chunk]:
    schema = None

    def parse(block: Block) -> tuple[Block, pa.RecordBatch | None]:
        nonlocal schema  # whichever thread's is kept, it only spares learning it again
        batch = None
        if block[2] > LINES_TO_LEARN_FROM:
            batch, schema = _in_arrow(block[0], schema, declared)
        return block, batch

    each = map if file.size <= BLOCK_LENGTH else side_by_side
    for (data, first_line, count), batch in each(parse, _blocks(file)):
        if batch is not None and batch.num_rows == count:
            yield flatten.of_batch(batch, first_line, _line_of(data), declared)
        else:
            yield from flatten.of_records(_lines(data, first_line, EXACT), declared)


def _blocks(file: InputFile) -> Iterator[Block]:
    first_line = 1
    with text.open_utf8(file) as stream:
        while data := stream.read(BLOCK_LENGTH):
            data += (last := stream.readline(MAX_LINE_LENGTH))
            if len(last) == MAX_LINE_LENGTH:
                raise BadFileError(
                    f"a line is over the limit of {MAX_LINE_LENGTH:,} bytes. "
                    "Write one record on each line."
                )
            count = text.line_ends(data) + (not data.endswith(b"\n"))
            yield data, first_line, count
            first_line += count


def _lines(data: bytes, first_line: int, decoder: json.JSONDecoder) -> Iterator[Numbered | Reject]:
    for number, line in enumerate(data.decode().split("\n"), first_line):
        try:
            if line.strip():
                yield number, decoder.decode(line)
        except (ValueError, RecursionError) as error:
            yield Reject(number, f"not JSON: {str(error).partition(':')[0]}", line)


def _line_of(data: bytes) -> Callable[[int], str]:
    split = cache(data.split)
    return lambda index: split(b"\n")[index].decode()


def _in_arrow(
    data: bytes, known: pa.Schema | None, declared: Declared
) -> tuple[pa.RecordBatch | None, pa.Schema | None]:
    """Arrow is given the types, since it would take text for times and money for floats.

    It refuses a block with a repeated key or a lone surrogate, which is then read line by line.
    """
    schema = known
    for lines in (0 if known else LINES_TO_LEARN_FROM, -1):
        with suppress(pa.ArrowException, ValueError, TypeError, OverflowError, RecursionError):
            if lines:
                seen = [json.loads(line) for line in data.split(b"\n", lines)[:lines]]
                schemas = [each for each in (schema, pa.schema(pa.infer_type(seen))) if each]
                schema = pa.unify_schemas(schemas, promote_options="permissive")
            exact = pa.schema(_exact(pa.struct(schema), (), (), declared))
            table = pyarrow.json.read_json(
                pa.BufferReader(pa.py_buffer(data)),
                pyarrow.json.ReadOptions(use_threads=False, block_size=len(data)),
                pyarrow.json.ParseOptions(exact, unexpected_field_behavior="error"),
            )
            return table.combine_chunks().to_batches()[0], schema
    return None, schema


def _exact(kind: pa.DataType, path: Steps, steps: Steps, declared: Declared) -> pa.DataType:
    """The type in which Arrow loses nothing. Raises TypeError where there is none."""
    if pa.types.is_list(kind) and steps:
        return pa.list_(_exact(kind.value_type, path + steps, (), declared))
    if pa.types.is_list(kind) or (steps and kind != pa.null() and declared.is_list(path + steps)):
        raise TypeError
    if pa.types.is_struct(kind):
        return pa.struct((f.name, _exact(f.type, path, (*steps, f.name), declared)) for f in kind)
    if kind != pa.float64():
        return kind
    wanted = declared.type_of(path, steps)
    if wanted is None or not (pa.types.is_decimal(wanted) or wanted == kind):
        raise TypeError
    return wanted
