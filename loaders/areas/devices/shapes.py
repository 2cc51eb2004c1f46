"""Which of a record's fields are its device id and its time."""

import re
from dataclasses import dataclass
from functools import lru_cache

from loaders.formats.headers import key, last_key

_NUMBERING = re.compile(r"\[\d+\]")
_USUAL_ROLES = {"deviceid": "device id", "timestamp": "time"}


@dataclass(frozen=True, eq=False)
class Shape:
    """What records with the same field names share."""

    names: tuple[str, ...]
    roles: tuple[str | None, ...]
    device: str | None
    time: tuple[str, ...]  # a date and a time of day may be two fields
    problem: str | None
    rivals: tuple[tuple[str, str], ...]  # as a.timestamp and b.timestamp, which must agree


@lru_cache(maxsize=1000)
def shape_of(names: tuple[str, ...], inherited: int, id_field: str, time_field: str) -> Shape:
    own = names[: len(names) - inherited]
    wanted = [time_field] if time_field in names else time_field.split("+")
    found = [_find(names, own, each.strip()) for each in (id_field, *wanted)]
    device, *parts = (next(iter(each), None) for each in found)
    time = tuple(filter(None, parts)) if all(parts) else ()
    # An envelope's id or time, which the record's own overrides, is no metric either.
    usual = {last_key(name) for name in (device, *time) if name} & _USUAL_ROLES.keys()
    roles = {n: _USUAL_ROLES[k] for n in names if (k := last_key(_NUMBERING.sub("", n))) in usual}
    roles |= ({device: "device id"} if device else {}) | dict.fromkeys(time, "time")
    # Otherwise every reading inside it would get the first one's time or device.
    repeats = {_NUMBERING.sub("", name) for name in own if "[" in name}
    problems = (
        f"it has several of {name}; give a record_path that picks the records inside it"
        for name in (device, *time)
        if name in repeats
    )
    rivals = tuple((each[0], rival) for each in found for rival in each[1:])
    return Shape(names, tuple(map(roles.get, names)), device, time, next(problems, None), rivals)


def _find(names: tuple[str, ...], own: tuple[str, ...], wanted: str) -> list[str]:
    """The field of that name in any case, else the least nested so named, else one inherited."""
    if wanted in own:
        return [wanted]
    if whole := [name for name in names if key(name) == key(wanted)]:
        return whole[:1]
    ending = [name for name in names if last_key(name) == key(wanted)]
    depths = {name: name.count(".") for name in ending if name in own}
    least = min(depths.values(), default=0)
    return [name for name, depth in depths.items() if depth == least] or ending[:1]
