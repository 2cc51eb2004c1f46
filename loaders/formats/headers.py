"""Headers, whatever their case, punctuation and units."""

import re
from collections.abc import Sequence
from functools import lru_cache

_PUNCTUATION = re.compile(r"[\W_]+")
_UNIT = re.compile(r"[(\[\uff08]([^)\]\uff09]*).*", re.DOTALL)


@lru_cache(maxsize=4096)
def key(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return _PUNCTUATION.sub("", header).casefold()


@lru_cache(maxsize=4096)
def key_without_unit(header: str) -> str:
    """The same for Temperature and Temperature (°C)."""
    return key(_UNIT.sub("", header))


def last_key(name: str) -> str:
    """The same for timestamp and Body.TimeStamp."""
    return key(name.rpartition(".")[2])


def unit_of(header: str) -> str:
    match = _UNIT.search(header)
    return re.sub(r"[\s°]", "", match[1]).casefold() if match else ""


def find(headers: Sequence[str], names: Sequence[str]) -> int | None:
    """Where the best of these names stands."""
    keys = [*map(key, headers), *map(key_without_unit, headers)]
    return next((keys.index(key(name)) % len(headers) for name in names if key(name) in keys), None)
