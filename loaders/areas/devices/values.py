"""A field's values as text and as numbers. Each field has a decimal mark of its own."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from loaders.areas.devices.records.record import Value
from loaders.doubts import Doubt, Fix
from loaders.formats import decimal_mark, numbers

_ONLY_DIGITS_AND_POINTS = re.compile(r"[-+.\d]*", re.ASCII)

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


@dataclass
class DecimalMarks:
    """What a file's fields have shown so far. Only one that cannot tell looks at the others."""

    declared: str  # the type's decimal mark
    file_format: str
    delimiter: str
    _shown: dict[str, str] = field(default_factory=dict)  # by field
    _usual: set[str] = field(default_factory=set)  # shown by more than one odd value of a field

    def read(self, texts: Mapping[str, Sequence[str | None]]) -> dict[str, Sequence[float | None]]:
        """Each field's numbers. Raises a Doubt for one that can be read in two ways."""
        found: dict[str, Sequence[float | None]] = {}
        # Where commas separate or values have types, a point is never a thousands separator.
        has_points = self.declared == "." if self.declared else self.delimiter in ("", ",")
        for name, column in texts.items():
            if has_points and (plain := _plain(column)):
                found[name] = plain
            elif mark := decimal_mark.shown(filled := list(filter(None, column))):
                self._shown[name] = mark
                sure = (cell for cell in filled if decimal_mark.shown([cell]) == mark)
                if len(list(islice(sure, 2))) == min(2, len(filled)):
                    self._usual.add(mark)
        for name in (name for name in texts if name not in found):
            mark = self._mark(name, list(filter(None, texts[name])))
            comma = mark == "," if mark else None
            spelled = {text: numbers.number(text, comma) for text in set(texts[name]) if text}
            found[name] = [spelled.get(text or "") for text in texts[name]]
        return found

    def _mark(self, name: str, cells: list[str]) -> str:
        """Empty where a point is the decimal mark, and nothing groups thousands."""
        own, distinct = self._shown.get(name, ""), set(cells)
        if self.declared:  # GPS positions have points, whatever stands beside them
            return "." if own == "." and not any("," in c for c in distinct) else self.declared
        if self.file_format in ("json", "jsonl", "avro", "parquet"):
            return ""
        doubtful = {cell[-4] for cell in filter(decimal_mark.DOUBTFUL.fullmatch, distinct)}
        may_be_lists = self.delimiter in ("", ",") or (self.delimiter != ";" and "." in self._usual)
        if not own and doubtful <= ({"."} if self.delimiter in ("", ",") else set()):
            return "" if self.delimiter in ("", ",") else "."  # which reads 1 200 too
        if sum(map(is_number, cells[:1000])) < len(cells[:1000]) / 2:
            return ""
        if own == "." or (own and not may_be_lists):
            return own
        # 1.234 has decimals only if other fields show that mark, and none shows the other.
        if not own and len(doubtful) == 1 and doubtful == self._usual:
            return doubtful.pop()
        example = next((cell for cell in cells if "," in cell or "." in cell), "")
        if not example:
            return ""
        raise Doubt(
            f"{name} has values such as {example[:40]}, which may have decimals or thousands, "
            "or be lists.",
            [
                Fix("If its decimal mark is a point", {"decimal_mark": "point"}),
                Fix("If its decimal mark is a comma", {"decimal_mark": "comma"}),
            ],
        )


def _plain(texts: Sequence[str | None]) -> list[float] | None:
    """The quick way, for a field of nothing but numbers with decimal points."""
    with suppress(ValueError, TypeError):
        if _ONLY_DIGITS_AND_POINTS.fullmatch("".join(texts)):  # type: ignore[arg-type]
            plain = list(map(float, texts))  # type: ignore[arg-type]
            return plain if math.isfinite(sum(plain)) else None
    return None
