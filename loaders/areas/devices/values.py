"""A field's values as text and as numbers. Each field has a decimal mark of its own."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from loaders.areas.devices.records.record import Value
from loaders.doubts import Doubt, Fix
from loaders.formats import numbers
from loaders.formats.decimal_mark import DOUBTFUL, SURE_COMMA, SURE_POINT

_ONLY_DIGITS_AND_POINTS = re.compile(r"[-+.\d]*", re.ASCII)
_KINDS = {"comma": SURE_COMMA, "point": SURE_POINT, "doubtful": DOUBTFUL}
_KINDS |= {"whole": re.compile(r"[-+]?\d+")}

_UNITS = "% °C °F V mV kV mA W kW MW Wh kWh MWh VA kVA Hz kHz Pa hPa kPa MPa bar mbar psi ppm ppb "
_UNITS += "rpm lx lux dB dBm m/s km/h mph mm cm km kg ms min l/min L/min m³ m3/h m³/h"
# 12A may be a seat or a bay, so these need a space.
_LETTERS = "ACFKLglms"
_WITH_UNIT = re.compile(
    rf"([-+]?[\d.,]*\d)(?:\s*({'|'.join(map(re.escape, _UNITS.split()))})|\s+([{_LETTERS}]))"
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
    """What a file's values so far show. Only a field that cannot tell looks at the others."""

    declared: str  # the type's decimal mark
    file_format: str
    delimiter: str
    _seen: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def read(self, texts: Mapping[str, Sequence[str | None]]) -> dict[str, Sequence[float | None]]:
        """Each field's numbers. Raises Doubt for one that can be read in two ways."""
        found: dict[str, Sequence[float | None]] = {}
        # Where commas separate or values have types, a point is never a thousands separator.
        has_points = self.delimiter in ("", ",") if not self.declared else self.declared == "."
        for name, column in texts.items():
            if has_points and (plain := _plain(column)):
                found[name] = plain
            else:
                for text, count in Counter(filter(None, column)).items():
                    kind = next((k for k, form in _KINDS.items() if form.fullmatch(text)), "text")
                    self._seen[name][kind + "," * (kind == "doubtful" and "," in text)] += count
        for name in texts.keys() - found.keys():
            comma = self._has_decimal_comma(name, texts[name])
            spelled = {text: numbers.number(text, comma) for text in set(texts[name]) if text}
            found[name] = [spelled.get(text or "") for text in texts[name]]
        return found

    def _has_decimal_comma(self, name: str, column: Sequence[str | None]) -> bool | None:
        seen = self._seen[name]
        if self.declared:  # GPS positions have points, whatever stands beside them
            return self.declared == "," and not (
                seen["point"] and not seen["comma"] + seen["doubtful,"]
            )
        if (
            self.file_format in ("json", "jsonl", "avro", "parquet")
            or seen["text"] > seen.total() / 2
        ):
            return None
        if seen["point"] and seen["point"] >= seen["comma"]:
            return False
        if seen["comma"] and self.delimiter not in ("", ","):
            if self.delimiter == ";" or not self._is_usual("point"):
                return True
        elif not seen["comma"]:
            if not seen["doubtful,"] and (not seen["doubtful"] or self.delimiter in ("", ",")):
                return None
            if self._are_decimals(seen):
                return bool(seen["doubtful,"])
        example = next(text for text in column if text and ("," in text or "." in text))
        raise Doubt(
            f"{name} has values such as {example[:40]}, which may have decimals or thousands, "
            "or be lists.",
            [
                Fix("If its decimal mark is a point", {"decimal_mark": "point"}),
                Fix("If its decimal mark is a comma", {"decimal_mark": "comma"}),
            ],
        )

    def _are_decimals(self, seen: Counter[str]) -> bool:
        """1.234 has decimals only if other fields are sure of that mark, and none of the other."""
        own, other = ("comma", "point") if seen["doubtful,"] else ("point", "comma")
        if self._is_usual(other) or (seen["doubtful,"] and seen["doubtful"]):
            return False
        return self._is_usual(own)

    def _is_usual(self, mark: str) -> bool:
        """In some field, and by more than one odd value."""
        return any(seen[mark] > min(1, seen.total() - 1) >= 0 for seen in self._seen.values())


def _plain(texts: Sequence[str | None]) -> list[float] | None:
    """The quick way, for a field of nothing but numbers with decimal points."""
    with suppress(ValueError, TypeError):
        if _ONLY_DIGITS_AND_POINTS.fullmatch("".join(texts)):  # type: ignore[arg-type]
            plain = list(map(float, texts))  # type: ignore[arg-type]
            return plain if math.isfinite(sum(plain)) else None
    return None
