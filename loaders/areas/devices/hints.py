"""The fixes to offer for a file that does not show its records, its time or its device."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import dropwhile, islice

from loaders.areas.devices import records
from loaders.areas.devices.cells import SERIALS, compiled
from loaders.areas.devices.names import NUMBERING, Role
from loaders.areas.devices.records.record import Record
from loaders.areas.devices.shapes import shapes_for
from loaders.areas.devices.spec import ITS_LIST, DeviceSpec
from loaders.areas.devices.values import Value, as_text, as_time, is_number, is_time_of_day
from loaders.doubts import Doubt, Fix
from loaders.formats import headers, times
from loaders.records import InputFile

SAMPLE_RECORDS = 200

_PATTERNS = ["%d/%b/%Y:%H:%M:%S %z", "%Y-%m-%d_%H-%M-%S", "%Y-%m-%d_%H:%M:%S", "%Y%m%d%H%M"]
_PATTERNS += ["%Y%m%d %H%M", "%Y%m%d:%H%M"]
_PATTERNS += ["%y-%m-%d %H:%M:%S", "%d-%m-%y %H:%M:%S", "%d/%m/%Y %H.%M.%S"]
_CALENDAR = {"%Y": "year yyyy yr", "%m": "month mo", "%d": "day dd", "%j": "doy dayofyear"}
_CALENDAR |= {"%H": "hour hh hr", "%M": "minute min", "%S": "second sec"}
_STAMP_FIRST = r"^(?P<timestamp>\S+(?: \d\d:\S+)?)"
_YYYYMMDD = re.compile(r"\d{8}")
_HHMM = re.compile(r"([01]?\d|2[0-3])?[0-5]?\d")
_WORDS = {"device_id_field": "device", "time_field": "time"}


def is_am_or_pm(value: Value) -> bool:
    return isinstance(value, str) and value.strip().lower() in ("am", "pm")


def which_of(column: str, fields: Sequence[str]) -> Doubt:
    return Doubt(
        f"{' or '.join(fields)} could be the {_WORDS[column]}.",
        [Fix(f"If the {_WORDS[column]} is {name}", {column: name}) for name in fields],
    )


def records_inside(name: str, time: str = "") -> Doubt:
    """Ask whether a list's items are the records, given a field such as samples[2].at."""
    fixes = [_items_of(name)]
    if time and not time.startswith(name.partition("[")[0]):
        fixes.append(Fix(f"If {time} is the time of them all", {"record_path": "/"}))
    return Doubt(
        f"a record has several of {NUMBERING.sub('', name)}.",
        fixes,
        "Give its type a record_path that picks the records inside it.",
    )


class Sample:
    """A file's first records, by field. A fix is only offered once it has been tried."""

    def __init__(self, file: InputFile, spec: DeviceSpec) -> None:
        self.file, self.spec = file, spec
        self.found = records.read(file, self.spec)
        first = islice(self.found.records, SAMPLE_RECORDS)
        self.records = [each for each in first if isinstance(each, Record)]
        self.values: dict[str, list[Value]] = defaultdict(list)
        for record in self.records:
            shape = shapes_for(spec, self.found.format)(record)
            for name, value in record.fields.items():
                if as_text(value) and shape.roles.get(name) != Role.BOOKKEEPING:
                    self.values[name].append(value)

    def no_time(self, cause: str) -> Doubt:
        if not self.values:
            return Doubt(cause, [], "Check the file, and its type's row if it has one.")
        return Doubt(
            f"{cause} Its fields include {', '.join(list(self.values)[:20])}.",
            list(self._time_fixes()),
            "Look at them with `filemart convert`, and give its type a time_field and a "
            "time_format, or a log's pattern, in seeds/device_types.csv.",
        )

    def no_device(self, cause: str) -> Doubt:
        return Doubt(
            f"{cause} Its fields include {', '.join(list(self.values)[:20])}.",
            list(self._device_fixes()),
            "Drop it in landing/devices/<device_type>/<device_id>/.",
        )

    def _device_fixes(self) -> Iterator[Fix]:
        texts = self._where(lambda v: isinstance(v, str) and not is_number(v) and not as_time(v))
        texts += [name for name in self.values if re.search("(id|no|number)$", headers.key(name))]
        unfit = {*self._where(is_time_of_day), *(["tag"] if self.found.format == "xml" else [])}
        roles = (None, Role.HEADER, Role.NAME, Role.PART, Role.DEVICE, Role.POSSIBLE_DEVICE)
        fields = [n for n in dict.fromkeys(texts) if self.spec.usual.role(n) in roles]
        for name in [name for name in fields if name not in unfit][:2]:
            example = str(self.values[name][0])[:40]
            yield Fix(f"If the device is {name} ({example})", {"device_id_field": name})
        choices = {self.file.folders[0]: "all files of this type are of one device"}
        if folder := self.file.folders[1:2]:
            choices = {"{folder}": f"the folder {folder[0]} is the device"} | choices
        if len({record.place for record in self.records}) > 1:
            choices = {ITS_LIST: "each list is a device"}
        for default, meaning in choices.items():
            yield Fix(f"If {meaning}", {"device_id_field": "", "default_device": default})

    def _time_fixes(self) -> Iterator[Fix]:
        stamps = self._where(as_time)
        if listed := next(filter(NUMBERING.search, stamps), None):
            yield _items_of(listed)
            return
        if self.found.delimiter == "|" and stamps == ["key0"]:
            yield Fix("If it is an MTConnect adapter's log", {"format": "shdr"})
        if self.found.format == "csv" and any(' {"' in each.text for each in self.records):
            message = [r"(?P<topic>[^\s{]+)", "(?P<payload>.*)"]
            yield from _lines_are("an MQTT topic and payload", ["^" + message[0], message[1]])
            yield from _lines_are("a time, a topic and a payload", [_STAMP_FIRST, *message])
            return
        yield from self._as_a_log()
        clocks = self._where(is_time_of_day)
        # Where each record has a time of its own, an inherited one would put all at one instant.
        if any(self._is_own(name) and self._never_repeats(name) for name in stamps):
            stamps = list(filter(self._is_own, stamps))
        for name in stamps[:3]:
            is_date = not is_number(self.values[name][0]) and ":" not in str(self.values[name][0])
            if _YYYYMMDD.fullmatch(str(self.values[name][0])) and (hhmm := self._hhmm(name)):
                yield self._time_is(f"{name}+{hhmm}", "%Y%m%d %H%M")
            if is_date and clocks:
                clock = next((each for each in self._after(name) if each in clocks), clocks[0])
                for half in self._where(is_am_or_pm)[:1]:
                    yield self._time_is(f"{name}+{clock}+{half}", "")
                yield self._time_is(f"{name}+{clock}", "")
            # A date alone would lose a time of day whose spelling is not known.
            elif not is_date or not any(self.spec.is_time(n) for n in self.values if n != name):
                yield self._time_is(name, "")
        if not stamps:
            yield from self._unusual_spellings()
            # Rows of notes that are as wide as the table hide a header that names no time.
            for names in self.values, *(each.fields.values() for each in self.records[:5]):
                yield from self._in_calendar_columns(list(map(str, names)))

    def _unusual_spellings(self) -> Iterator[Fix]:
        for name, values in self.values.items():
            text = str(values[0]).strip()
            if self.spec.is_time(name) and times.as_written(text, serials=True):
                yield self._time_is(name, SERIALS)
            for pattern in _PATTERNS:
                with suppress(ValueError):
                    if datetime.strptime(text, pattern).strftime(pattern)[:12] == text[:12]:
                        yield self._time_is(name, pattern)

    def _in_calendar_columns(self, columns: list[str]) -> Iterator[Fix]:
        places = {code: headers.find(columns, names.split()) for code, names in _CALENDAR.items()}
        found = {code: columns[at] for code, at in places.items() if at is not None}
        if "%j" in found and "%H" not in found and (hhmm := self._hhmm(found["%j"])):
            found["%H%M"] = hhmm
        if {"%Y", "%m", "%d"} <= found.keys() or {"%Y", "%j"} <= found.keys():
            yield self._time_is("+".join(found.values()), " ".join(found))

    def _is_own(self, name: str) -> bool:
        first = next(each for each in self.records if name in each.fields)
        return list(first.fields).index(name) < len(first.fields) - first.inherited

    def _never_repeats(self, name: str) -> bool:
        return len(set(self.values[name])) == len(self.records) > 1

    def _after(self, name: str) -> list[str]:
        return list(dropwhile(name.__ne__, self.values))[1:]

    def _hhmm(self, day: str) -> str | None:
        """The field after a day's, if it could be a time of day such as 930."""
        clocks = self._where(lambda value: _HHMM.fullmatch(str(value)))
        return next((name for name in self._after(day)[:1] if name in clocks), None)

    def _time_is(self, name: str, time_format: str) -> Fix:
        cells = {"time_field": name, "time_format": time_format}
        if "+" not in name and name.startswith("key") and self.found.format == "csv":
            # Naming the columns leaves the type's files that do have a header as they are.
            names = ["timestamp" if each == name else each for each in self.records[0].fields]
            if all(each == "timestamp" or each.startswith("key") for each in names):
                cells |= {"time_field": "", "field_names": " ".join(names)}
        example = " ".join(
            str(self.values[each][0])[:40] for each in name.split("+") if each in self.values
        )
        spelling = f", written as {time_format}" if time_format else ""
        shown = f" ({example})" if example else ""
        return Fix(f"If the time is {name}{shown}{spelling}", cells)

    def _as_a_log(self) -> Iterator[Fix]:
        """Offer a pattern for lines of words, which a table would have as one column."""
        if self.found.format != "csv" or not self.records or len(self.records[-1].fields) > 1:
            return
        words = self.records[-1].text.split()
        for length in 5, 4, 3, 2, 1:
            start = " ".join(words[:length]).strip("[]")
            # In 20250505 930, the date is not the whole time.
            if len(words) > length and as_time(start) and not _YYYYMMDD.fullmatch(start):
                stamp = r"\s+".join([r"[^\s\]]+"] * length)
                pieces = [rf"^\s*\[?(?P<timestamp>{stamp})\]?", *_groups(words[length:])]
                yield from _lines_are("a time and then words", pieces)
                return
        if len(words) > 1:
            first, *rest = _groups(words)
            yield from _lines_are("columns between spaces", [rf"^\s*{first}", *rest])

    def _where(self, test: Callable[[Value], object]) -> list[str]:
        """The fields most of whose values pass."""
        passing = (
            (n, sum(map(bool, map(test, each))) / len(each)) for n, each in self.values.items()
        )
        return [name for name, share in passing if share > 0.5]


def _lines_are(meaning: str, pieces: list[str]) -> Iterator[Fix]:
    pattern = r"\s+".join(pieces) + r"\s*$"
    with suppress(ValueError):
        compiled(pattern)
        yield Fix(f"If each line is {meaning}", {"pattern": pattern})


def _groups(words: list[str]) -> Iterator[str]:
    pairs = [re.fullmatch(r"([A-Za-z_]\w*)=\S*", word) for word in words]
    for number, pair in enumerate(pairs, 1):
        if not pair:
            yield rf"(?P<key{number}>\S+)"
        elif sum(map(bool, pairs)) == 1:
            yield r"(?P<name>[^\s=]+)=(?P<value>\S*)"
        else:
            yield rf"{pair[1]}=(?P<{pair[1]}>\S*)"


def _items_of(name: str) -> Fix:
    items = NUMBERING.sub("", name[: list(NUMBERING.finditer(name))[-1].start()]).rpartition(".")[2]
    return Fix(f"If each of {items} is a record", {"record_path": items})
