"""What each of a record's fields is for, as far as its name and the type's row tell."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from loaders.areas.devices.names import NUMBERING, Role, Usual, UsualNames
from loaders.areas.devices.records.envelopes import BODIES
from loaders.areas.devices.records.record import Record
from loaders.areas.devices.spec import NO_FIELD, DeviceSpec
from loaders.formats.headers import key, last_key

_TOP = ("", *(f"{body}." for body in BODIES))
_MILLISECONDS = re.compile(r"ms|msecs?|millis(ec(ond)?s?)?|millitm")
_QUALITY = re.compile(r"(.*?)(quality|validity|status|statuscode|statuscodesymbol)")


@dataclass(frozen=True, eq=False)
class Shape:
    """What records with the same field names share."""

    names: tuple[str, ...]
    own: frozenset[str]  # not inherited
    header: frozenset[str]  # inherited, with the role `header`
    roles: dict[str, Role]
    devices: tuple[str, ...]  # several, such as a.device_id and b.device_id, must agree
    sender: str | None
    possible_device: str | None
    times: tuple[tuple[str, ...], ...]  # each is a field, or a date's and a time of day's
    milliseconds: str | None  # the declared field, or else one that is named as if it had them
    arrivals: tuple[str, ...]  # when a broker received it, the best first
    inner: dict[str, str]  # each time or device of an object inside the record, and that object
    value: str | None  # a field called no more than "value"
    naming: tuple[str, ...]  # the fields that say what the value is
    parts: tuple[str, ...]  # those that name a probe, a channel or the like
    unit: str | None
    qualities: dict[str, str]  # for a field, the one that says how good its value is

    def having(self, *roles: Role | None) -> list[str]:
        return [name for name in self.names if self.roles.get(name) in roles]

    def unmeasured(self, time: tuple[str, ...], place: str | None) -> frozenset[str]:
        """The inherited fields that were not measured at the record's time.

        `place` names the lists around a record of a tree, and is None for XML.
        """
        if not self.own or not time or time[-1] in self.own:
            return frozenset(self.names) - self.own
        within = time[-1].rpartition(".")[0]
        if not within or (place is not None and within not in place.split(".")):
            return self.header
        # Fields are inherited nearest first, so these stand outside the element that has the time.
        later = self.names[self.names.index(time[-1]) :]
        return self.header | {name for name in later if not name.startswith(f"{within}.")}


def shapes_for(spec: DeviceSpec, file_format: str) -> Callable[[Record], Shape]:
    """The function that gives the shape of each of a file's records."""
    given = (
        file_format == "xml",
        spec.usual,
        (spec.device_id_field, spec.time_field, spec.millisecond_field, spec.name_field),
    )
    return lambda record: _shape_of(tuple(record.fields), record.inherited, *given)


@lru_cache(maxsize=1000)
def _shape_of(
    names: tuple[str, ...],
    inherited: int,
    is_xml: bool,
    known: UsualNames,
    declared: tuple[str, ...],
) -> Shape:
    id_field, time_field, millisecond_field, name_field = declared
    fields = _Fields(names, inherited, is_xml, known)
    devices = fields.find(id_field) if id_field else fields.best(Role.DEVICE, same_name=True)
    times = fields.declared_times(time_field) if time_field else fields.usual_times()
    roles = {name: usual.role for name, usual in fields.usual.items()}
    # Beside a device_id, a field called device is a part of it, such as a disk.
    chosen = set(map(last_key, devices))
    roles |= {n: Role.POSSIBLE_DEVICE for n in fields.of(Role.DEVICE) if last_key(n) not in chosen}
    roles |= dict.fromkeys(devices, Role.DEVICE)
    roles |= {name: Role.TIME for each in times for name in each if time_field}

    value, xml_tag = fields.bare_value(), "tag" if is_xml else None
    naming = [found[0] for each in name_field.split("+") if (found := fields.find(each))]
    kinds = (Role.NAME, Role.KIND) if value else (Role.NAME,)
    labels = [name for name in fields.labels(value) if roles[name] != Role.DEVICE]
    if value and not name_field:
        naming = [name for name in labels if roles[name] in kinds and name != xml_tag][:1]
    roles |= dict.fromkeys(naming if name_field else (), Role.NAME)
    parting = (*kinds, Role.PART, Role.POSSIBLE_DEVICE)
    parts = [name for name in labels if roles[name] in parting and name not in naming]
    undeclared = [r for r, name in ((Role.DEVICE, id_field), (Role.TIME, time_field)) if not name]
    return Shape(
        names=names,
        own=fields.own,
        header=fields.header,
        roles=roles,
        devices=tuple(devices),
        sender=next(iter(fields.of(Role.SENDER)), None),
        possible_device=None if id_field else next(iter(fields.best(Role.POSSIBLE_DEVICE)), None),
        times=tuple(times),
        milliseconds=fields.milliseconds(millisecond_field, times),
        arrivals=() if time_field else tuple(fields.of(Role.ARRIVAL)),
        inner=fields.inner(*undeclared),
        value=value if naming or value != "text" else None,
        naming=tuple(naming),
        parts=() if name_field == NO_FIELD else tuple(parts),
        unit=next((name for name in labels if roles[name] == Role.UNIT), None) if value else None,
        qualities=_qualities(names, value),
    )


def _qualities(names: tuple[str, ...], value: str | None) -> dict[str, str]:
    """`Flow Quality` speaks of `Flow` or `Flow Value`, and a plain `Quality` of a bare value."""
    by_key = {key(name): name for name in names}
    found = {}
    for name in names:
        if match := _QUALITY.fullmatch(key(name)):
            of = by_key.get(f"{match[1]}value") or (by_key.get(match[1]) if match[1] else value)
            if of:
                found[of] = name
    return found


class _Fields:
    """A record's field names, searched by their usual roles."""

    def __init__(
        self, names: tuple[str, ...], inherited: int, is_xml: bool, known: UsualNames
    ) -> None:
        self.names, self.is_xml = names, is_xml
        self.own = frozenset(names[: len(names) - inherited])
        keys = set(map(last_key, names))
        found = [(name, usual) for name in names if (usual := known.of(name, keys))]
        self.header = frozenset(n for n, usual in found if usual.role == Role.HEADER) - self.own
        found = [(name, usual) for name, usual in found if usual.role != Role.HEADER]
        self.usual: dict[str, Usual] = dict(sorted(found, key=lambda each: each[1].rank))

    def of(self, *roles: Role) -> list[str]:
        """The best name first. The later items of a list, as r[2].time, speak for no record."""
        named = (name for name, usual in self.usual.items() if usual.role in roles)
        return [name for name in named if not NUMBERING.search(name)]

    def best(self, *roles: Role, same_name: bool = False) -> list[str]:
        """The record's own that are least nested, else the nearest that it inherits."""
        found = self.of(*roles)
        if own := [name for name in found if name in self.own]:
            least = min(map(self._depth, own))
            found = [name for name in own if self._depth(name) == least]
        elif found:
            nearest = self._within(min(found, key=self.names.index))
            found = [name for name in found if self._within(name) == nearest]
        return [
            n for n in found if not same_name or self.usual[n].rank == self.usual[found[0]].rank
        ]

    def find(self, wanted: str) -> list[str]:
        """The field of that name in any case, else the least nested, else one inherited."""
        if (wanted := wanted.strip()) in self.own:
            return [wanted]
        if not key(wanted):
            return []
        if whole := [name for name in self.names if key(name) == key(wanted)]:
            return whole[:1]
        ending = [name for name in self.names if last_key(name) == key(wanted)]
        depths = {name: name.count(".") for name in ending if name in self.own}
        least = min(depths.values(), default=0)
        return [name for name, depth in depths.items() if depth == least] or ending[:1]

    def declared_times(self, time_field: str) -> list[tuple[str, ...]]:
        if time_field in self.names or "+" not in time_field:
            return [(name,) for name in self.find(time_field)]
        found = list(map(self.find, time_field.split("+")))
        return [tuple(each[0] for each in found)] if all(found) else []

    def usual_times(self) -> list[tuple[str, ...]]:
        best = self.best(Role.TIME, Role.DATE)
        clocks = [name for name in best if self.usual[name].role == Role.TIME]
        days = [name for name in best if name not in clocks]
        # In an item of a day's list, the date is inherited.
        joined = [(day, clock) for day in days or self.of(Role.DATE) for clock in clocks]
        return [*((name,) for name in clocks or days), *joined]

    def milliseconds(self, declared: str, times: list[tuple[str, ...]]) -> str | None:
        if declared:
            return None if declared == NO_FIELD else next(iter(self.find(declared)), None)
        beside = {each[-1].rpartition(".")[0] for each in times}
        named = (name for name in self.names if _MILLISECONDS.fullmatch(last_key(name)))
        return next((name for name in named if name.rpartition(".")[0] in beside), None)

    def inner(self, *roles: Role) -> dict[str, str]:
        found: dict[str, str] = {}
        for role in roles:
            if len(own := [name for name in self.of(role) if name in self.own]) > 1:
                found |= {name: self._within(name) for name in own}
        return {name: within for name, within in found.items() if within not in _TOP}

    def bare_value(self) -> str | None:
        """The one field that is called only "value", unlike temperature.value."""
        named = {self._within(name) for name in self.of(Role.NAME)}
        values = [name for name in self.of(Role.VALUE) if name in self.own]
        if "text" in self.own and self.is_xml:
            values.append("text")
        bare = [name for name in values if name == "text" or self._within(name) in {*_TOP, *named}]
        return bare[0] if len(bare) == 1 else None

    def labels(self, value: str | None) -> Sequence[str]:
        """Fields of a usual name that speak of the whole record, its own first."""
        near = {*_TOP, self._within(value)} if value in self.usual and value else set(_TOP)
        found = self.of(*Role)
        return [name for name in found if name in self.own and self._within(name) in near] + [
            name for name in found if name not in self.own
        ]

    def _within(self, name: str) -> str:
        return self.usual[name].within

    def _depth(self, name: str) -> int:
        return self._within(name).count(".")
