"""An Avro file's records as columns, in less time than it takes to make a dict of each.

Avro writes a record as its fields end to end. So 32 records are also one record with 32 times the
fields, which fastavro reads in one call.
"""

from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from typing import Any

import fastavro

from loaders.errors import BadFileError
from loaders.formats.structured import avro
from loaders.records import InputFile

FieldPath = tuple[str, ...]
Columns = dict[FieldPath, list[Any]]

_FIELDS_AT_ONCE = 128


def batches(file: InputFile, records: int) -> Iterator[Columns]:
    """The values of so many records at a time. A record that may be null stays one column."""
    named: dict[str, Any] = {}
    kinds = dict(_leaves(fastavro.parse_schema(avro.schema(file), named), ()))
    at_once = max(1, _FIELDS_AT_ONCE // len(kinds))

    @cache
    def end_to_end(count: int) -> Any:
        fields = [{"name": f"f{n}", "type": k} for n, k in enumerate([*kinds.values()] * count)]
        schema = {"type": "record", "name": "RecordsEndToEnd", "fields": fields}
        return fastavro.parse_schema(schema, dict(named))

    def decode(block: Any) -> Iterator[Any]:
        for left in range(block.num_records, 0, -at_once):
            yield fastavro.schemaless_reader(block.bytes_, end_to_end(min(left, at_once)))

    values = chain.from_iterable(map(dict.values, avro.decoded(file, decode)))
    while batch := list(islice(values, records * len(kinds))):
        yield {path: batch[at :: len(kinds)] for at, path in enumerate(kinds)}


def _leaves(kind: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
    match kind:
        case {"fields": fields}:
            if len({field["name"] for field in fields}) < len(fields):
                raise BadFileError("its schema has two fields of one name. Check the writer.")
            for field in fields:
                yield from _leaves(field["type"], (*path, field["name"]))
        case _:
            yield path, _by_name(kind)


def _by_name(kind: Any) -> Any:
    """A schema may spell out a named type only once."""
    match kind:
        case list():
            return list(map(_by_name, kind))
        case {"type": "record" | "error" | "enum" | "fixed", "name": name}:
            return name
        case {"type": "array", "items": items}:
            return {**kind, "items": _by_name(items)}
        case {"type": "map", "values": values}:
            return {**kind, "values": _by_name(values)}
    return kind
