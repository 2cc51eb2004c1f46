"""The lines that an MTConnect adapter sends, time|name|value|name|value, as a record an item."""

from collections.abc import Iterator

from loaders.areas.devices.records.log import lines
from loaders.areas.devices.records.record import Fields, Record
from loaders.areas.devices.spec import DeviceSpec
from loaders.formats import numbers
from loaders.records import InputFile, Reject

_LEVELS = ("normal", "warning", "fault", "unavailable")
_MULTILINE = "--multiline--"


def records(file: InputFile, spec: DeviceSpec) -> Iterator[Record | Reject]:
    end_of_asset = None
    for number, line in lines(file):
        if end_of_asset:
            end_of_asset = None if line.strip() == end_of_asset else end_of_asset
            continue
        if line.startswith("*"):  # said to the agent, such as * PONG
            continue
        stamp, *cells = line.split("|")
        if not cells:
            yield Reject(number, "the line is not time|name|value", line)
            continue
        if cells[-1].startswith(_MULTILINE):
            end_of_asset = cells[-1].strip()
        for item in _items(cells):
            # A duration may follow the time.
            yield Record(number, {"timestamp": stamp.partition("@")[0], **item}, line)
    if end_of_asset:
        yield Reject(number, f"the lines of an asset never end with {end_of_asset}", line)


def _items(cells: list[str]) -> Iterator[Fields]:
    """Only an item of one cell is a reading: the others start with a level, a code or a count."""
    at = 0
    while at < len(cells) and (cells[at] or not at):
        name, after = cells[at], cells[at + 1 : at + 6]
        if name.startswith("@") or not after:  # an asset
            yield {"name": name, "rest": "|".join(cells[at + 1 :])}
            return
        if _is_condition(after):
            yield {"name": name, "value": after[0], "rest": "|".join(after[1:])}
            at += 6
        elif len(after) == 2 and (after[1] or not at):  # a message's code and text
            yield {"name": name, "rest": "|".join(after)}
            return
        elif len(after) > 2 and not _is_name(after[1]):  # a series' count, rate and samples
            yield {"name": name, "rest": "|".join(after[:3])}
            at += 4
        else:
            yield {"name": name, "value": after[0]}
            at += 2
    if any(cells[at:]):
        yield {"name": "", "rest": "|".join(cells[at:])}


def _is_condition(after: list[str]) -> bool:
    """Its level, code, severity, qualifier and text. An event may be NORMAL or UNAVAILABLE too."""
    if len(after) < 5 or after[0].lower() not in _LEVELS:
        return False
    return after[3].upper() in ("", "HIGH", "LOW")


def _is_name(cell: str) -> bool:
    return bool(cell) and numbers.number(cell) is None
