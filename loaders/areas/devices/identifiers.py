"""Which of a record's fields are its device id and its time."""

import re
from functools import lru_cache
from typing import NamedTuple

from loaders.formats.headers import key

_NUMBERING = re.compile(r"\[\d+\]")


class Identifiers(NamedTuple):
    device: str | None
    time: tuple[str, ...]  # a date and a time of day may be two fields
    roles: tuple[str | None, ...]  # of each field
    problem: str = ""


@lru_cache(maxsize=2000)
def identifiers(names: tuple[str, ...], id_field: str, time_field: str) -> Identifiers:
    device = _find(names, id_field)
    parts = [_find(names, time_field)]
    if "+" in time_field and time_field not in names:
        parts = [_find(names, part.strip()) for part in time_field.split("+")]
    time = tuple(filter(None, parts)) if all(parts) else ()
    roles = tuple("time" if n in time else "device id" if n == device else None for n in names)
    # Otherwise all the readings inside it would get the first one's time.
    repeats = {_NUMBERING.sub("", name) for name in names if "[" in name}
    for name, wanted in (device, id_field), *((part, time_field) for part in time):
        if name in repeats and not (name == wanted and "." in name):
            problem = f"it has several of {name}; give a record_path that picks what is inside it"
            return Identifiers(device, time, roles, problem)
    return Identifiers(device, time, roles)


def _find(names: tuple[str, ...], wanted: str) -> str | None:
    """The field of that name in any case, else the first nested or inherited one so named."""
    if wanted in names:
        return wanted
    wanted = key(wanted)
    whole = (name for name in names if key(name) == wanted)
    ending = (name for name in names if key(name.rpartition(".")[2]) == wanted)
    return next(whole, None) or next(ending, None)
