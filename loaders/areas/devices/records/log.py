"""Log lines, by a regular expression whose named groups are the fields."""

import time
from collections.abc import Iterator
from functools import partial

from loaders.areas.devices.cells import compiled
from loaders.areas.devices.records import trees
from loaders.areas.devices.records.record import Record
from loaders.areas.devices.spec import DeviceSpec
from loaders.errors import BadFileError
from loaders.formats import text
from loaders.formats.tabular.rows import MAX_LINE_LENGTH
from loaders.records import InputFile, Reject

# A file's allowance of processor time: a sound pattern uses a hundredth of what each line adds.
SECONDS_PER_FILE = 1.0
SECONDS_PER_LINE = 0.001

_timed_out: set[str] = set()


def records(file: InputFile, spec: DeviceSpec) -> Iterator[Record | Reject]:
    expression = compiled(spec.pattern)
    # Thousands of files must not each wait the full time for a pattern known to be slow.
    allowance = most = SECONDS_PER_FILE / (20 if spec.pattern in _timed_out else 1)
    for number, line in lines(file):
        started = time.process_time()
        try:
            match = expression.search(line, timeout=max(allowance, SECONDS_PER_LINE))
        except (TimeoutError, MemoryError) as error:
            _timed_out.add(spec.pattern)
            raise BadFileError(
                f"line {number:,}: the pattern is too slow. Start it with ^, and avoid a repeat "
                "within a repeat, such as (.+)+."
            ) from error
        allowance = min(most, allowance + SECONDS_PER_LINE - (time.process_time() - started))
        if match:
            groups = {name: text for name, text in match.groupdict().items() if text is not None}
            if "payload" in groups:
                yield from trees.records([(number, groups)], spec)
            else:
                yield Record(number, groups, line)
        else:
            yield Reject(number, "the line does not match the pattern", line)


def lines(file: InputFile) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    with text.open_text(file) as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE_LENGTH + 1), ""), 1):
            if len(line := line.removesuffix("\n")) > MAX_LINE_LENGTH:
                raise BadFileError(
                    f"line {number:,} is over the limit of {MAX_LINE_LENGTH:,} characters. "
                    "Check that it has one record on each line."
                )
            if line.strip():
                yield number, line
