"""One value of a field: its text, its unit, and whether it looks like a number or a time."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypeAlias

from loaders.formats import numbers, times

# A count of seconds that gives a later year is more likely a 32-bit counter than a time.
FIRST_DOUBTFUL_YEAR = 2038
TIME_OF_DAY = re.compile(r"\d\d?:(?:\d\d?:\d\d?(?:[.,]\d+)?|\d\d)(?: ?[ap]m)?", re.IGNORECASE)
_SPACED_DATE = re.compile(r"^(\d\d?) (\d\d?) (?=\d{4} \d\d?:)")

Value: TypeAlias = str | int | float | bool | None
_UNITS = "% °C °F V mV kV mA W kW MW Wh kWh MWh VA kVA Hz kHz Pa hPa kPa MPa bar mbar psi ppm ppb "
_UNITS += "rpm lx lux dB dBm m/s km/h mph mm cm km kg ms min l/min L/min m³ m3/h m³/h"
UNITS = frozenset(_UNITS.split())
# 12A may be a seat or a bay, so these need a space.
_LETTERS = "ACFKLglms"
_WITH_UNIT = re.compile(
    rf"([-+]?[\d.,]*\d)(?:\s*({'|'.join(map(re.escape, UNITS))})|\s+([{_LETTERS}]))"
)


def split_units(texts: Sequence[str | None]) -> tuple[Sequence[str | None], list[str | None]]:
    """230 V as 230 and V. The units are an empty list if no text has one."""
    worded = (text for text in set(texts) if text and not text[-1].isdecimal())
    found = {text: match for text in worded if (match := _WITH_UNIT.fullmatch(text))}
    if not found:
        return texts, []
    matches = [found.get(text or "") for text in texts]
    return (
        [match[1] if match else text for match, text in zip(matches, texts, strict=True)],
        [match[2] or match[3] if match else None for match in matches],
    )


def as_text(value: Value) -> str | None:
    if isinstance(value, str):
        return value.strip()
    return None if value is None else str(value).lower()


def is_number(value: Value) -> bool:
    """With either decimal mark."""
    text = str(value)
    return not text[:1].isalpha() and any(
        numbers.number(text, c) is not None for c in (False, True)
    )


def as_time(value: Any) -> datetime | None:
    """The value as a time, if it looks like one. Its day and month may be the wrong way round."""
    if isinstance(value, datetime):
        return times.in_utc(value)
    if isinstance(value, dict | list) or len(text := str(value)) not in range(6, 50):
        return None
    if counted := times.from_epoch(text):
        return counted if counted.year < FIRST_DOUBTFUL_YEAR else None
    text = dotted(text)
    return times.timestamp(text, "mdy") or times.timestamp(text, "dmy")


def dotted(text: str) -> str:
    """A time such as 01 02 2018 00:10, as some SCADA systems write it, with the usual marks."""
    return _SPACED_DATE.sub(r"\1.\2.", text)


def is_time_of_day(value: Value) -> bool:
    return TIME_OF_DAY.fullmatch(str(value).strip()) is not None
