"""Find a field that tells several series apart, where the file would load as one."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from loaders.areas.devices.names import Role
from loaders.areas.devices.observations import Observation, Observations
from loaders.areas.devices.shapes import Shape
from loaders.areas.devices.spec import NO_FIELD
from loaders.areas.devices.values import Value, as_time, is_number, is_time_of_day
from loaders.doubts import Doubt, Fix
from loaders.records import Reject

MAX_COMPARED = 20_000  # of the instants that have several records; the models report any others

_TELLING = (None, Role.KIND, Role.PART, Role.NAME, Role.POSSIBLE_DEVICE, Role.UNIT)
_IDENTIFIER = re.compile(r"((^|[\W_])(?i:id|no|nr|number|address|addr)|[a-z](I[dD]|N[or]))\.?$")


@dataclass
class _Label:
    """How one field changes from record to record. A state lasts, but sensors' names take turns."""

    is_numbered: bool = False  # its values are whole numbers, not texts
    is_named_a_part: bool = False  # it has a name such as channel
    records: int = 0
    changes: int = 0
    has_restarted: bool = False  # the time went back as it changed, as if sorted by it
    texts: set[Value] = field(default_factory=set)
    # For each series: the last text, its instant, and whether the times were rising.
    last: dict[Hashable, tuple[Value, int, bool]] = field(default_factory=dict)

    def note(self, series: Hashable, text: Value, instant: int) -> None:
        before, then, was_rising = self.last.get(series, (text, instant, False))
        self.last[series] = text, instant, instant > then
        self.records += 1
        if text != before and (_is_whole if self.is_numbered else _is_label)(text, before):
            self.changes += 1
            self.has_restarted |= was_rising and instant < then
            if len(self.texts) < MAX_COMPARED:
                self.texts |= {text, before}

    def takes_turns(self) -> bool:
        if self.is_named_a_part:
            return self.has_restarted or self.changes >= self.records / 2
        # A text or a number that seldom comes again is a remark or a counter.
        most = self.records * (0.7 if self.is_numbered else 0.5)
        is_few = len(self.texts) <= min(most, MAX_COMPARED - 1)
        return is_few and (self.has_restarted or self.changes > self.records / 2)


class Overlaps:
    """Keeps 8 bytes a record, and reads the file again only if two of them share an instant."""

    def __init__(self, observations: Observations) -> None:
        self._observations = observations
        self._keys = array("q")
        self._watched: dict[Shape, list[str]] = {}
        self._labels: dict[str, _Label] = defaultdict(_Label)
        self._examples: dict[str, Observation] = {}

    def note(self, observed: Observation) -> None:
        if observed.instant is None:
            return
        self._keys.append(_key(observed))
        fields = observed.record.fields
        if (watched := self._watched.get(observed.shape)) is None:
            watched = [name for name in _telling(observed.shape) if _is_label(fields[name])]
            for name in _numbering(observed):
                self._labels[name].is_numbered = True
                self._labels[name].is_named_a_part = observed.shape.roles.get(name) == Role.PART
                watched.append(name)
            self._watched[observed.shape] = watched
            self._examples |= dict.fromkeys(watched, observed)
        for name in watched:
            series = observed.device, observed.name, observed.part, observed.shape
            self._labels[name].note(series, fields[name], observed.instant)

    def check(self) -> None:
        """Raises Doubt. Records that nothing tells apart are left for the models."""
        self._check_labels()
        self._check_clashes()

    def _check_labels(self) -> None:
        for name, label in self._labels.items():
            example = self._examples[name]
            # Beside a bare "value", any text that changes may be its name, as a historian's tag is.
            is_unnamed = example.shape.value and not example.shape.naming
            if label.takes_turns() or (label.changes and is_unnamed and not label.is_numbered):
                raise self._ask(f"{name} may say what its values are of", [name], example)

    def _check_clashes(self) -> None:
        """Records with other values for one device and time may differ in a text or a number."""
        clashes, last = 0, None
        differing: Counter[str] = Counter()
        seen: dict[str, set[Value]] = defaultdict(set)
        for earlier, last in self._clashes():
            clashes += 1
            ours, theirs = last.record.fields, earlier.record.fields
            fields = [n for n in _telling(last.shape) if theirs.get(n, ours[n]) != ours[n]]
            if texts := [name for name in fields if _is_label(ours[name], theirs[name])]:
                cause = f"lines {earlier.record.line_number} and {last.record.line_number}"
                raise self._ask(f"{cause} have other values for one device and time", texts, last)
            for name in (name for name in fields if _is_whole(ours[name])):
                differing[name] += 1
                seen[name] |= {ours[name], theirs[name]}
        # A motor's number differs in every clash, and the same few come again and again.
        numbering = [n for n, count in differing.items() if count == clashes >= len(seen[n])]
        if last and numbering and clashes >= len(self._keys) / 4:
            raise self._ask(
                "many records have other values for one device and time", numbering, last
            )

    def _clashes(self) -> Iterator[tuple[Observation, Observation]]:
        if not (shared := self._shared_keys()):
            return
        first: dict[tuple[int, str], Observation] = {}
        for observations in Observations(self._observations.file, self._observations.spec):
            for observed in [] if isinstance(observations, Reject) else observations:
                if (key := _key(observed)) in shared:
                    fields = observed.record.fields
                    measures = observed.shape.having(None, Role.VALUE, Role.PART, Role.REMARK)
                    numbers = (name for name in measures if is_number(fields[name]))
                    earlier = [(name, first.setdefault((key, name), observed)) for name in numbers]
                    others = [e for name, e in earlier if e.record.fields[name] != fields[name]]
                    yield from ((other, observed) for other in others[:1])

    def _shared_keys(self) -> set[int]:
        if len(self._keys) < MAX_COMPARED:
            return {key for key, count in Counter(self._keys).items() if count > 1}
        keys = pa.Array.from_buffers(pa.int64(), len(self._keys), [None, pa.py_buffer(self._keys)])
        keys = keys.sort()
        shared = keys[1:].filter(pc.equal(keys[1:], keys[:-1])).unique()
        return set(shared[:MAX_COMPARED].to_pylist())

    def _ask(self, cause: str, fields: list[str], observed: Observation) -> Doubt:
        declared = self._observations.spec.name_field
        naming = [declared] if declared else list(observed.shape.naming)
        fixes = [
            Fix(f"If {name} says what is measured", {"name_field": "+".join([name, *naming])})
            for name in fields[:2]
        ]
        if not (observed.shape.devices or self._observations.spec.default_device):
            fixes.append(Fix(f"If {fields[0]} is the device", {"device_id_field": fields[0]}))
        if not naming:
            fixes.append(Fix(f"If {fields[0]} does not matter", {"name_field": NO_FIELD}))
        return Doubt(f"{cause}.", fixes)


def _key(observed: Observation) -> int:
    return hash((observed.device, observed.instant, observed.name, observed.part))


def _telling(shape: Shape) -> list[str]:
    """The fields that might tell one series from another."""
    return [name for name in shape.having(*_TELLING) if name not in (*shape.naming, shape.value)]


def _numbering(observed: Observation) -> Iterator[str]:
    """Fields such as slave_id. Meters that are polled in turn never clash, but this shows them."""
    for name in _telling(observed.shape):
        is_named_so = name in observed.shape.roles or _IDENTIFIER.search(name)
        if is_named_so and _is_whole(observed.record.fields[name]):
            yield name


def _is_whole(*values: Value) -> bool:
    return all(str(value).strip().isdigit() for value in values)


def _is_label(*values: Value) -> bool:
    texts = [value for value in values if isinstance(value, str) and value.strip()]
    return len(texts) == len(values) and not any(
        is_number(text) or as_time(text) or is_time_of_day(text) for text in texts
    )
