"""Read texts as numbers. Each field has a decimal mark of its own."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from loaders.areas.devices.values import is_number
from loaders.doubts import Doubt, Fix
from loaders.formats import decimal_mark, numbers

_ONLY_DIGITS_AND_POINTS = re.compile(r"[-+.\d]*", re.ASCII)


@dataclass
class DecimalMarks:
    """The marks that a file's fields have shown so far. An unclear field follows the others."""

    declared: str  # the type's decimal mark
    file_format: str
    delimiter: str
    _shown: dict[str, str] = field(default_factory=dict)  # by field
    _usual: set[str] = field(default_factory=set)  # marks that more than a stray value shows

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
        """The field's decimal mark. Empty means a point, with no separator of thousands."""
        own, distinct = self._shown.get(name, ""), set(cells)
        if self.declared:  # A GPS position keeps its point even among decimal commas.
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
