"""The records within nested values, as JSON and Avro hold them."""

from collections.abc import Iterable, Iterator
from math import isfinite
from typing import Any

from loaders.formats import headers, numbers
from loaders.formats.delimited.layout import MAX_FIELDS
from loaders.formats.flat import paths
from loaders.formats.flat.record import (
    MAX_DEPTH,
    MAX_NOTE_LENGTH,
    Fields,
    Options,
    Record,
    flatten,
    heir,
    inherit,
    inheritable,
    too_deep,
)
from loaders.records import Reject

Place = tuple[str, ...]

MAX_INHERITED_ITEMS = 100


def records(
    trees: Iterable[tuple[int, Any] | Reject], options: Options
) -> Iterator[Record | Reject]:
    """The records of each numbered value. One that has none at the record path is kept whole."""
    places: list[Place] = []
    found = not options.record_path
    for tree in trees:
        if isinstance(tree, Reject):
            yield tree
            continue
        number, value = tree
        if not options.record_path and _is_flat(value):
            yield Record(number, value)
        elif _holds_records(value, ("",), options):
            found = True
            yield from _within(number, value, ("",), {}, options)
        else:
            if not found and not places:
                places = [("", key) for key in value] if isinstance(value, dict) else [("",)]
            yield Record(number, flatten({}, "", value))
    if places and not found:
        raise paths.nothing_at(options.record_path, places)


def _is_flat(value: Any) -> bool:
    """The commonest record needs no walk."""
    if not isinstance(value, dict) or len(value) > MAX_FIELDS:
        return False
    return all(type(v) in (str, int) or (type(v) is float and isfinite(v)) for v in value.values())


def _within(
    number: int, value: Any, place: Place, inherited: Fields, options: Options
) -> Iterator[Record]:
    if isinstance(value, list):
        for item in value:
            if not isinstance(item, list) and _holds_records(item, place, options):
                yield from _within(number, item, place, inherited, options)
            else:
                yield heir(number, flatten({}, "", item), inherited)
    elif not (holders := _holders(value, place, options)):
        yield heir(number, flatten({}, "", value), inherited)
    else:
        rest = {key: member for key, member in value.items() if key not in holders}
        # What lies beside the records describes them, unless it is bulky data of its own.
        bulky = {key: rest.pop(key) for key in list(rest) if _is_bulky(rest[key])}
        beside = flatten({}, place[-1], rest) if rest else {}
        # Numbers with a time of their own were not measured at the times of the records inside.
        if _has_time(rest, options) and (measured := _measured(beside, options)):
            yield heir(number, flatten({}, "", rest), inherited)
            beside = {name: each for name, each in beside.items() if name not in measured}
        shared = inheritable(inherit(beside, inherited))
        for key, member in holders.items():
            yield from _within(number, member, (*place, key), shared, options)
        for key, member in bulky.items():
            items = member if isinstance(member, list) else [member]
            yield from (Record(number, flatten({}, key, item)) for item in items)


def _measured(fields: Fields, options: Options) -> set[str]:
    identifiers = {headers.last_key(options.id_field), headers.last_key(options.time_field)}
    return {
        name
        for name, value in fields.items()
        if numbers.number(str(value)) is not None
        and identifiers.isdisjoint((headers.key(name), headers.last_key(name)))
    }


def _holders(value: Any, place: Place, options: Options) -> dict[str, Any]:
    """The members that records are in. A record itself has none."""
    if not isinstance(value, dict) or _is_picked(place, options):
        return {}
    return {
        key: member
        for key, member in value.items()
        if (options.record_path or isinstance(member, dict | list))
        and _holds_records(member, (*place, key), options)
    }


def _holds_records(value: Any, place: Place, options: Options, depth: int = 0) -> bool:
    """With no record path, records are the items of a list, if they have a time of their own."""
    if len(place) + depth > MAX_DEPTH:
        raise too_deep()
    if _is_picked(place, options):
        return True
    if not isinstance(value, list):
        return bool(_holders(value, place, options))
    return any(
        _has_time(item, options) or _holds_records(item, place, options, depth + 1)
        for item in value
    )


def _is_picked(place: Place, options: Options) -> bool:
    return bool(options.record_path) and paths.matches(options.record_path, place)


def _has_time(item: Any, options: Options) -> bool:
    if options.record_path or not isinstance(item, dict):
        return False
    return headers.key(options.time_field) in map(headers.key, item)


def _is_bulky(value: Any) -> bool:
    if isinstance(value, str | bytes):
        return len(value) > MAX_NOTE_LENGTH
    return isinstance(value, list) and len(value) > MAX_INHERITED_ITEMS
