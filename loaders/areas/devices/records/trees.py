"""The records within nested values, as JSON and Avro hold them."""

from collections.abc import Iterable, Iterator
from math import isfinite
from typing import Any

from loaders.areas.devices.names import Role
from loaders.areas.devices.records import envelopes, paths
from loaders.areas.devices.records.record import (
    MAX_DEPTH,
    MAX_NOTE_LENGTH,
    Fields,
    Record,
    flatten,
    inherit,
    inheritable,
    too_deep,
    with_parent_fields,
)
from loaders.areas.devices.spec import DeviceSpec
from loaders.areas.devices.values import as_time
from loaders.formats import headers, numbers
from loaders.formats.tabular.dialect import MAX_FIELDS
from loaders.records import Reject

Place = tuple[str, ...]

MAX_INHERITED_ITEMS = 100

_NAMING = (Role.DEVICE, Role.POSSIBLE_DEVICE, Role.NAME, Role.PART)


class _Rows(list[Fields]):
    """Rows that were made from columns. They are records even with no usual names."""


def records(
    trees: Iterable[tuple[int, Any] | Reject], spec: DeviceSpec
) -> Iterator[Record | Reject]:
    """The records of each numbered value. One that has none at the record path is kept whole."""
    places: list[Place] = []
    found = not spec.record_path
    for tree in _opened(trees):
        if isinstance(tree, Reject):
            yield tree
            continue
        number, value = tree
        if not spec.record_path and _is_flat(value):
            yield Record(number, value)
        elif _holds_records(value := _transposed(value, spec), ("",), spec):
            found = True
            yield from _within(number, value, ("",), {}, spec)
        else:
            if not found and not places:
                places = [("", key) for key in value] if isinstance(value, dict) else [("",)]
            yield Record(number, flatten({}, "", value))
    if places and not found:
        raise paths.nothing_at(spec.record_path, places)


def _opened(trees: Iterable[tuple[int, Any] | Reject]) -> Iterator[tuple[int, Any] | Reject]:
    for tree in trees:
        if isinstance(tree, Reject):
            yield tree
            continue
        number, event = tree
        try:
            yield from [(number, each) for each in envelopes.opened(event)]
        except ValueError as error:
            yield Record(number, flatten({}, "", event)).rejected(str(error))


def _transposed(value: Any, spec: DeviceSpec, depth: int = 0) -> Any:
    """Lists that run beside a list of times, {"time": [...], "flow": [...]}, as a list of rows."""
    if not isinstance(value, dict) or depth > MAX_DEPTH or spec.record_path:
        return value
    lists = {key: each for key, each in value.items() if isinstance(each, list) and each}
    stamps = next((each for each in lists.values() if any(map(as_time, each[:3]))), [])
    columns = {key: each for key, each in lists.items() if len(each) == len(stamps)}
    if len(columns) < 2 or "rows" in value:
        return {key: _transposed(each, spec, depth + 1) for key, each in value.items()}
    rows = _Rows(
        dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
    )
    return {key: each for key, each in value.items() if key not in columns} | {"rows": rows}


def _is_flat(value: Any) -> bool:
    """The commonest record needs no walk."""
    if not isinstance(value, dict) or len(value) > MAX_FIELDS:
        return False
    for member in value.values():
        kind = type(member)
        if not (kind is str or kind is int or (kind is float and isfinite(member))):
            return False
    return True


def _within(
    number: int, value: Any, place: Place, inherited: Fields, spec: DeviceSpec
) -> Iterator[Record]:
    where = ".".join(step for step in place[1:] if step not in envelopes.BODIES)
    if isinstance(value, list):
        for item in value:
            if not isinstance(item, list) and _holds_records(item, place, spec):
                yield from _within(number, item, place, inherited, spec)
            else:
                yield with_parent_fields(number, flatten({}, "", item), inherited, where)
    elif not (holders := _holders(value, place, spec)):
        yield with_parent_fields(number, flatten({}, "", value), inherited, where)
    else:
        rest = {key: member for key, member in value.items() if key not in holders}
        # What lies beside the records describes them, unless it is bulky data of its own.
        bulky = {key: rest.pop(key) for key in list(rest) if _is_bulky(rest[key])}
        beside = flatten({}, place[-1], rest) if rest else {}
        # Numbers with a time of their own were not measured at the times of the records inside.
        if _has_time(rest, place, spec) and (measured := _measured(beside, spec)):
            body = place[-1] if place[-1] in envelopes.BODIES else ""
            own = flatten({}, body, rest)
            own = {name: each for name, each in own.items() if spec.usual.role(name) != Role.HEADER}
            yield with_parent_fields(number, own, inherited, where)
            beside = {name: each for name, each in beside.items() if name not in measured}
        shared = inheritable(inherit(beside, inherited))
        for key, member in holders.items():
            yield from _within(number, member, (*place, key), shared, spec)
        for key, member in bulky.items():
            items = member if isinstance(member, list) else [member]
            yield from (Record(number, flatten({}, key, item)) for item in items)


def _measured(fields: Fields, spec: DeviceSpec) -> set[str]:
    return {
        name
        for name, value in fields.items()
        if numbers.number(str(value)) is not None
        and not (spec.is_id(name) or spec.is_time(name))
        and spec.usual.role(name) not in (*_NAMING, Role.HEADER)
    }


def _holders(value: Any, place: Place, spec: DeviceSpec) -> dict[str, Any]:
    """The members that records are in. A record itself has none."""
    if not isinstance(value, dict) or _is_picked(place, spec):
        return {}
    return {
        key: member
        for key, member in value.items()
        if (spec.record_path or isinstance(member, dict | list))
        and _holds_records(member, (*place, key), spec)
    }


def _holds_records(value: Any, place: Place, spec: DeviceSpec, depth: int = 0) -> bool:
    """With no record path, records are the items of a list, if they have a time or a name."""
    if len(place) + depth > MAX_DEPTH:
        raise too_deep()
    if isinstance(value, _Rows) or _is_picked(place, spec):
        return True
    if not isinstance(value, list):
        return bool(_holders(value, place, spec))
    return any(
        _has_time(item, place, spec)
        or _has_name(item, place, spec)
        or _holds_records(item, place, spec, depth + 1)
        for item in value
    )


def _is_picked(place: Place, spec: DeviceSpec) -> bool:
    return bool(spec.record_path) and paths.matches(spec.record_path, place)


def _has_time(item: Any, place: Place, spec: DeviceSpec) -> bool:
    """Its value must look like one too, since a field called time may be a duration."""
    return any(
        spec.is_time(name)
        and (spec.time_field or headers.last_key(name) == "timestamp" or as_time(value))
        for name, value in _members(item, place, spec).items()
    )


def _has_name(item: Any, place: Place, spec: DeviceSpec) -> bool:
    """A named item is a record, since its place in the list may differ from file to file."""
    roles = list(map(spec.usual.role, _members(item, place, spec)))
    return len(roles) > 1 and any(
        role in _NAMING or (role == Role.KIND and Role.VALUE in roles) for role in roles
    )


def _members(item: Any, place: Place, spec: DeviceSpec) -> dict[str, Any]:
    if spec.record_path or not isinstance(item, dict):
        return {}
    within = "".join(f"{step}." for step in place[1:])
    return {within + key: value for key, value in item.items()}


def _is_bulky(value: Any) -> bool:
    if isinstance(value, str | bytes):
        return len(value) > MAX_NOTE_LENGTH
    return isinstance(value, list) and len(value) > MAX_INHERITED_ITEMS
