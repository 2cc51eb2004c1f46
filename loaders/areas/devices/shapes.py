"""Which of a record's fields are its device id and its time."""

import re
from dataclasses import dataclass
from functools import lru_cache

from loaders.formats.headers import key

_NUMBERING = re.compile(r"\[\d+\]")


@dataclass(frozen=True, eq=False)
class Shape:
    """What records with the same field names share."""

    names: tuple[str, ...]
    roles: tuple[str | None, ...]
    device: str | None
    time: tuple[str, ...]  # a date and a time of day may be two fields
    problem: str | None


@lru_cache(maxsize=1000)
def shape_of(names: tuple[str, ...], id_field: str, time_field: str) -> Shape:
    device = _find(names, id_field)
    wanted = [time_field] if time_field in names else time_field.split("+")
    parts = [_find(names, each.strip()) for each in wanted]
    time = tuple(filter(None, parts)) if all(parts) else ()
    roles = tuple("time" if n in time else "device id" if n == device else None for n in names)
    # Otherwise every reading inside it would get the first one's time or device.
    repeats = {_NUMBERING.sub("", name) for name in names if "[" in name}
    problems = (
        f"it has several of {name}; give a record_path that picks the records inside it"
        for name in (device, *time)
        if name in repeats
    )
    return Shape(names, roles, device, time, next(problems, None))


def _find(names: tuple[str, ...], wanted: str) -> str | None:
    """The field of that name in any case, else the first nested or inherited one so named."""
    if wanted in names:
        return wanted
    wanted = key(wanted)
    whole = (name for name in names if key(name) == wanted)
    ending = (name for name in names if key(name.rpartition(".")[2]) == wanted)
    return next(whole, None) or next(ending, None)
