"""What a log's header says about its data rows: which curve is in which column."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from loaders.areas.drilling import fields
from loaders.areas.drilling.fields import BadRecordError, Fields
from loaders.formats import numbers, times
from loaders.formats.structured import xml

MAX_CURVES = 10_000
MAX_NULL_VALUES = 100  # distinct ones in a log, since each costs a pass over its cells

BlockInfo = tuple[Fields, list[Fields]]  # a pass's own fields, and those of its columns

_TEXT_TYPES = ("string", "date time", "datetime")


@dataclass(frozen=True)
class Curve:
    fields: Fields  # of its logCurveInfo
    occurrence: int  # 2 for the second curve of the same mnemonic
    is_described: bool = True  # false if only a mnemonicList names it

    @property
    def mnemonic(self) -> str:
        return self.fields["mnemonic"]

    @property
    def is_text(self) -> bool:
        is_array = any(path.startswith("axisdefinition") for path in self.fields)
        return is_array or self.fields.get("typelogdata", "").lower().startswith(_TEXT_TYPES)


@dataclass(frozen=True)
class RowLayout:
    header: Fields  # the log's, overlaid with its pass's
    delimiter: str
    columns: Sequence[Curve]
    index: Curve
    null_values: frozenset[str]
    implied_index: Callable[[int], str] | None = None  # spells the index of the nth row, from 0

    def nulls_of(self, curve: Curve) -> frozenset[str]:
        return self.null_values | {curve.fields.get("nullvalue", "")}


@dataclass
class LogHeader:
    """A log's header, gathered child by child."""

    fields: Fields
    delimiter: str = ","
    curves: list[Curve] = field(default_factory=list)
    blocks: dict[str, list[BlockInfo]] = field(default_factory=dict)  # by uid, which may repeat
    _passes: int = 0
    _seen: Counter[str] = field(default_factory=Counter)

    def add(self, child: xml.Element) -> None:
        match xml.name(child):
            case "logCurveInfo":
                own = fields.fields_of(child)
                if not own.setdefault("mnemonic", own.get("@uid", "")):
                    raise BadRecordError("a curve with no mnemonic")
                self.curves.append(_numbered(own, self._seen))
            case "blockInfo":
                own = fields.fields_of(child)
                columns = map(fields.fields_of, child.iterchildren("{*}blockCurveInfo"))
                self.blocks.setdefault(own.get("@uid", "").lower(), []).append((own, list(columns)))
                self._passes += 1
            case "dataDelimiter":
                self.delimiter = (child.text or "").strip() or child.text or ","  # may be a tab
            case _:
                fields.add_child(self.fields, child)
        if len(self.curves) + self._passes > MAX_CURVES:
            raise BadRecordError(f"over {MAX_CURVES:,} curves and passes")

    def by_column_index(self) -> RowLayout:
        """Version 1.3.1.1."""
        return self._layout(self.fields, _in_column_order(self.curves))

    def by_mnemonics(self, mnemonic_list: str, unit_list: str) -> RowLayout:
        """Version 1.4.1.1. The nth use of a mnemonic is the nth curve that declares it."""
        unused: dict[str, list[Curve]] = {}
        for curve in self.curves:
            unused.setdefault(curve.mnemonic.lower(), []).append(curve)
        columns, seen = [], self._seen.copy()
        for mnemonic in self._split(mnemonic_list):
            if not mnemonic:
                raise BadRecordError("an empty name in its mnemonicList")
            if alike := unused.get(mnemonic.lower()):
                columns.append(next((c for c in alike if c.mnemonic == mnemonic), alike[0]))
                alike.remove(columns[-1])
            else:
                columns.append(replace(_numbered({"mnemonic": mnemonic}, seen), is_described=False))
        # A list of another length cannot be matched up, so the curves' own units stand.
        if len(units := self._split(unit_list)) == len(columns):
            columns = [
                replace(curve, fields=curve.fields | {"unit": unit}) if unit else curve
                for curve, unit in zip(columns, units, strict=True)
            ]
        return self._layout(self.fields, columns)

    def block_uid(self, named: str) -> str:
        """Rows need not name their block if there is only one."""
        return next(iter(self.blocks)) if not named and len(self.blocks) == 1 else named

    def by_block(self, info: BlockInfo) -> RowLayout:
        """One pass of a wellLog. Of curves that share a uid, its nth use is the nth curve."""
        block, members = info
        curves: dict[str, list[Curve]] = {}
        for curve in self.curves:
            curves.setdefault(curve.fields.get("@uid", "").lower(), []).append(curve)
        uses = Counter(member.get("curveid", "").lower() for member in members)
        columns, seen = [], Counter[str]()
        for member in members:
            uid = member.get("curveid", "")
            if not (alike := curves.get(uid.lower())):
                raise BadRecordError(f"no curve {uid!r}, which a pass names")
            curve = alike[0]
            if len(alike) == uses[uid.lower()]:
                uses[uid.lower()] -= 1
                del alike[0]
            elif any(other.fields != curve.fields for other in alike):
                raise BadRecordError(f"different curves with the uid {uid!r}, which a pass names")
            columns.append(_numbered(curve.fields | member, seen))
        own = {f"blockinfo/{path}": text for path, text in block.items()}
        own |= {path: text for path, text in block.items() if path != "@uid"}
        return self._layout(self.fields | own, _in_column_order(columns))

    def _split(self, names: str) -> list[str]:
        """The standard keeps commas in these lists, but some writers use the data's delimiter."""
        delimiter = "," if "," in names else self.delimiter
        if names.count(delimiter) >= MAX_CURVES:
            raise BadRecordError(f"over {MAX_CURVES:,} curves")
        return [name.strip() for name in names.split(delimiter)]

    def _layout(self, header: Fields, columns: list[Curve]) -> RowLayout:
        if not columns:
            raise BadRecordError("data rows but no curves")
        if len({curve.fields.get("nullvalue") for curve in columns}) > MAX_NULL_VALUES:
            raise BadRecordError(f"over {MAX_NULL_VALUES} different null values")
        nulls = frozenset(each.get("nullvalue", "") for each in (self.fields, header))
        index = _index(header, columns)
        implied = _implied(header) if index.fields.get("columnindex") == "0" else None
        if implied:
            columns = [curve for curve in columns if curve is not index]
            if unit := header.get("startindex/@uom"):
                index = replace(index, fields=index.fields | {"unit": unit})
        return RowLayout(header, self.delimiter, columns, index, nulls, implied)


def is_decreasing(header: Fields) -> bool:
    return header.get("direction", "").lower() == "decreasing"


def _numbered(own: Fields, seen: Counter[str]) -> Curve:
    seen[own["mnemonic"].lower()] += 1
    return Curve(own, seen[own["mnemonic"].lower()])


def _in_column_order(curves: list[Curve]) -> list[Curve]:
    if not any("columnindex" in curve.fields for curve in curves):
        return curves
    places = {numbers.integer(curve.fields.get("columnindex", "")): curve for curve in curves}
    ordered = sorted(place for place in places if place is not None)
    if len(ordered) < len(curves):
        raise BadRecordError("a columnIndex that is missing or used twice")
    return [places[place] for place in ordered]


def _index(header: Fields, columns: list[Curve]) -> Curve:
    if "indexcurve" not in header:
        return columns[0]
    for curve in columns:
        if curve.mnemonic.lower() == header["indexcurve"].lower():
            return curve
    for curve in columns:
        if curve.fields.get("columnindex", "") == header.get("indexcurve/@columnindex"):
            return curve
    if header.get("indexcurve/@columnindex") == "0" and _step(header):
        return Curve({"mnemonic": header["indexcurve"], "columnindex": "0"}, 1)
    raise BadRecordError(f"no column for its index curve, {header['indexcurve']!r}")


def _step(header: Fields) -> float:
    """A step such as a twelfth of a foot is exact only as its ratio."""
    rounded, numerator, denominator = (
        numbers.number(header.get(f"stepincrement{path}", ""))
        for path in ("", "/@numerator", "/@denominator")
    )
    step = abs(numerator / denominator if numerator and denominator else rounded or 0)
    return -step if is_decreasing(header) else step


def _implied(header: Fields) -> Callable[[int], str] | None:
    """Column 0 is in no row: it starts at the start index and moves by the step."""
    if not (step := _step(header)):
        return None  # the writer counts its columns from 0
    unit = header.get("stepincrement/@uom")
    start = numbers.number(header.get("startindex", ""))
    if start is not None and unit in (None, header.get("startindex/@uom")):
        return lambda n: f"{start + n * step:.9f}"
    if (moment := times.timestamp(header.get("startdatetimeindex", ""))) and unit == "s":
        return lambda n: _later(moment, n * step)
    raise BadRecordError("an implied index, but no start index in the unit of its step")


def _later(moment: datetime, seconds: float) -> str:
    try:
        return (moment + timedelta(seconds=seconds)).isoformat()
    except (OverflowError, ValueError):
        raise BadRecordError("a stepIncrement that runs past the end of the calendar") from None
