"""Numbers that are no measurement: a logger's markers, and values under a code of bad quality.

Where a type's row says too little of them, these raise a Doubt.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from loaders.areas.devices.spec import DeviceSpec
from loaders.doubts import Doubt, Fix

ANY_QUALITY = "any"  # as a good_quality: the codes say nothing about the values

# The numbers that stg_devices__fields takes for markers, unless the type's row says otherwise.
USUAL_MARKERS = {-6999, -7999, -9999, -99999, -999.25, -999.9, -9999.9}
_POSSIBLE_MARKERS = {-99, -99.9, -99.99, -127, -200, -999, -999.99, -9900, -9990, -32767, -32768}
_POSSIBLE_MARKERS |= {999.9, 9999, 9999.9, 32767, 65535, 99999, -(2**31), 2**31 - 1, 2**32 - 1}
_POSSIBLE_MARKERS |= {sign * (10**digits - 1) for digits in range(6, 13) for sign in (1, -1)}
_SUSPECTS = frozenset(USUAL_MARKERS | _POSSIBLE_MARKERS)

Columns = Mapping[str, Sequence[Any]]


def is_marker(spec: DeviceSpec, columns: Columns) -> list[int | None]:
    """For each raw row: 1 or 0 if the type's row lists its number."""
    numbers = columns["field_number"]
    listed = dict.fromkeys(spec.not_markers, 0) | dict.fromkeys(spec.markers, 1)
    if suspects := _SUSPECTS.intersection(numbers).difference(listed):
        _check_markers(spec, columns, suspects)
    return list(map(listed.get, numbers)) if listed else [None] * len(numbers)


def qualities(spec: DeviceSpec, field: str, codes: list[str | None]) -> list[str | None]:
    """The codes, with `Bad` before each bad one. Numbers need a setting: 0 is bad in OPC DA."""
    if ANY_QUALITY in spec.good_quality:
        return codes
    if spec.good_quality:
        return [f"Bad: {c}" if c and _code(c) not in spec.good_quality else c for c in codes]
    counts = Counter(map(_code, filter(None, codes)))
    if numeric := [code for code, _ in counts.most_common(3) if code.isdecimal()]:
        raise Doubt(
            f"{field} has codes such as {numeric[0]}, which may say that a value is bad.",
            [
                *(Fix(f"If only {field} {c} is good", {"good_quality": c}) for c in numeric),
                Fix(f"If no {field} makes a value bad", {"good_quality": ANY_QUALITY}),
            ],
        )
    return codes


def _check_markers(spec: DeviceSpec, columns: Columns, suspects: frozenset[float]) -> None:
    """Ask about -999 among temperatures, and about -6999 among a meter's similar watts."""
    series: dict[tuple[str, str], set[float]] = defaultdict(set)
    names = "field_name", "record_name", "field_number", "field_role", "field_quality"
    cells = (columns[each] for each in names)
    for field, name, number, role, quality in zip(*cells, strict=True):
        is_bad = quality and quality.lower().startswith("bad")
        if number is not None and role in (None, "value") and not is_bad:
            series[name or field, field].add(number)
    doubtful = {
        number: name
        for (name, _), numbers in series.items()
        for number in suspects & numbers
        if _is_in_doubt(number, numbers - _SUSPECTS - spec.markers)
    }
    if doubtful:
        example, spelled = min(doubtful), _spelled(doubtful)
        marking = {"markers": _spelled({*spec.markers, *doubtful})}
        measuring = {"not_markers": _spelled({*spec.not_markers, *doubtful})}
        raise Doubt(
            f"{doubtful[example]} has {_spelled([example])}, which may stand for no value.",
            [
                Fix(f"If {spelled} stands for no value", marking),
                Fix(f"If {spelled} was measured", measuring),
            ],
        )


def _code(text: str) -> str:
    """pandas writes 1 as 1.0."""
    return re.sub(r"[.,]0+$", "", text.lower())


def _is_in_doubt(number: float, others: set[float]) -> bool:
    is_among_them = any(abs(other - number) < abs(number) / 4 for other in others)
    if number in USUAL_MARKERS:
        return is_among_them
    return not is_among_them and (number < 0 or bool(others))


def _spelled(numbers: Iterable[float]) -> str:
    return " ".join(f"{number:.15g}" for number in sorted(numbers))
