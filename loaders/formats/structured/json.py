"""JSON documents as Python values, in memory that does not grow with a list.

The standard library decodes each value. ijson would stream for us, but it drops a repeated key,
replaces a lone surrogate and refuses NaN.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TextIO

from loaders.errors import BadFileError
from loaders.formats import text
from loaders.formats.structured.values import Number
from loaders.records import InputFile

WINDOW_LENGTH = 1 << 20  # a longer list is read an item at a time
MAX_VALUE_LENGTH = 128 << 20

_NOT_SPACE = re.compile(r"\S")
_COMMA = re.compile(r"\s*,\s*(?=\S)")
_MARGIN = 16  # a value that ends this near the end of what was read, such as 12, may go on


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that is repeated with other values holds a list of them, as a repeated element does."""
    members = dict(pairs)
    if len(members) < len(pairs):
        repeated: dict[str, list[Any]] = {}
        for key, value in pairs:
            repeated.setdefault(key, []).append(value)
        for key, values in repeated.items():
            if any(value != values[0] for value in values):
                members[key] = [item for v in values for item in (v if type(v) is list else [v])]
    return members


NATIVE = json.JSONDecoder(object_pairs_hook=_members)
EXACT = json.JSONDecoder(
    object_pairs_hook=_members, parse_float=Number, parse_int=Number, parse_constant=Number
)
_SKIPPING = json.JSONDecoder()


@dataclass
class LongList:
    """A list whose items are read from the file as they are asked for, and only once."""

    items: Iterator[Any]
    length: int = 0  # of its text, unless it is a whole document

    def __iter__(self) -> Iterator[Any]:
        return self.items


class LongObject(dict[str, Any]):
    """An object that may hold a LongList."""


def documents(file: InputFile, decoder: json.JSONDecoder = EXACT) -> Iterator[Any]:
    """Each value at the top of a file: some writers append one document after another."""
    with ExitStack() as streams:
        reader = _Reader(lambda: streams.enter_context(text.open_text(file)), decoder)
        if not reader.peek():
            raise BadFileError("it is empty. Check that it was saved or downloaded whole.")
        while sign := reader.peek():
            if sign == "[":
                items = reader.items(reader.outline, is_document=True)
                yield LongList(items)
                for _ in items:  # those that the caller did not ask for
                    pass
            else:
                yield reader.outline()


def whole(value: Any) -> Any:
    """The value with its long lists read into memory."""
    if isinstance(value, LongObject):
        return {key: whole(member) for key, member in value.items()}
    if isinstance(value, LongList) and value.length > MAX_VALUE_LENGTH:
        raise _too_long()
    return list(map(whole, value)) if isinstance(value, LongList | list) else value


class _Reader:
    """A place in a file's text, and a window of the text from there on."""

    def __init__(self, open_text: Callable[[], TextIO], decoder: json.JSONDecoder) -> None:
        self._open_text, self._decoder = open_text, decoder
        self._stream = open_text()
        self._window, self._at, self._is_at_end = "", 0, False
        self._passed = self._passed_lines = 0  # before the window
        self._listed = 0  # how much of the text so far was in long lists

    @property
    def _offset(self) -> int:
        return self._passed + self._at

    def peek(self) -> str:
        """Move to the next sign and return it, or "" at the end of the file."""
        while not (found := _NOT_SPACE.search(self._window, self._at)):
            self._at = len(self._window)
            if not self._read_on():
                return ""
        self._at = found.start()
        return found[0]

    def outline(self) -> Any:
        """The next value, with a LongList in place of each list that is longer than the window."""
        try:
            value = self._decoded(self._decoder, is_whole=False)
            return self._long() if value is ... else value
        except RecursionError:
            raise BadFileError("its values nest too deep. Flatten them.") from None

    def _long(self) -> LongList | LongObject:
        start, listed = self._offset, self._listed
        if self.peek() == "[":
            for _ in self.items(self._skip):
                pass
            self._listed = listed + self._offset - start
            return LongList(self._items_at(start), self._offset - start)
        pairs = []
        for pair in self.items(lambda: (self._key(), self.outline()), "}"):
            pairs.append(pair)
            if self._offset - start - (self._listed - listed) > MAX_VALUE_LENGTH:
                raise _too_long()
        return LongObject(_members(pairs))

    def items(
        self, read: Callable[[], Any], end: str = "]", is_document: bool = False
    ) -> Iterator[Any]:
        """What `read` makes of each item of the next list, or each member of the next object."""
        self._at += 1
        sign = self.peek()
        while sign and sign != end:
            yield read()
            if comma := _COMMA.match(self._window, self._at):
                self._at = comma.end()
            elif (sign := self.peek()) == ",":
                self._at += 1
                sign = self.peek() and sign
            elif sign not in ("", end):
                raise self._malformed("Expecting ',' delimiter")
        if not sign and is_document:
            raise BadFileError(
                "its list is not closed, so it is cut short or still being written, as Stream "
                "Analytics leaves a blob until its period ends. Drop it again when it is whole, or "
                "have it written as JSON Lines."
            )
        if not sign:
            raise self._malformed(f"Expecting {end!r}")
        self._at += 1

    def _key(self) -> Any:
        key = self._decoded(_SKIPPING) if self.peek() == '"' else None
        if key is None or self.peek() != ":":
            raise self._malformed("Expecting a name in double quotes, and ':'")
        self._at += 1
        self.peek()
        return key

    def _skip(self) -> None:
        if self._decoded(_SKIPPING, is_whole=False) is ...:
            self._long()

    def _items_at(self, offset: int) -> Iterator[Any]:
        """A second reader follows this one, which has gone on to the members after the list."""
        if self._follower._offset > offset:
            del self._follower
        follower = self._follower
        while follower._passed + len(follower._window) <= offset:
            follower._at = len(follower._window)
            follower._read_on()
        follower._at = offset - follower._passed
        yield from follower.items(follower.outline)

    @cached_property
    def _follower(self) -> "_Reader":
        return _Reader(self._open_text, self._decoder)

    def _decoded(self, decoder: json.JSONDecoder, is_whole: bool = True) -> Any:
        """The next value. Unless `is_whole`, a list or an object that is too long gives `...`."""
        while True:
            try:
                value, end = decoder.raw_decode(self._window, self._at)
                if self._is_at_end or end < len(self._window) - _MARGIN:
                    self._at = end
                    return value
            except json.JSONDecodeError as error:
                may_go_on = error.pos >= len(self._window) - _MARGIN or "Unterminated" in error.msg
                if self._is_at_end or not may_go_on:
                    self._at = error.pos
                    raise self._malformed(error.msg.removesuffix(" starting at")) from error
            except ValueError as error:  # a whole number of thousands of digits
                raise self._malformed(str(error)[:60]) from error
            held = len(self._window) - self._at
            if held >= WINDOW_LENGTH and not is_whole and self._window[self._at] in "[{":
                return ...
            if held > MAX_VALUE_LENGTH:
                raise _too_long()
            self._read_on()

    def _read_on(self) -> bool:
        """Drop what was passed, and double the rest up to the limit. Returns if there was more."""
        self._passed += self._at
        self._passed_lines += self._window.count("\n", 0, self._at)
        held = len(self._window) - self._at
        length = max(WINDOW_LENGTH, min(held, MAX_VALUE_LENGTH - held))
        more = self._stream.read(length)
        self._window, self._at = self._window[self._at :] + more, 0
        self._is_at_end = len(more) < length
        return bool(more)

    def _malformed(self, cause: str) -> BadFileError:
        line = self._passed_lines + self._window.count("\n", 0, self._at) + 1
        return BadFileError(
            f"line {line:,}: the JSON is cut short or malformed ({cause}). Get the file again."
        )


def _too_long() -> BadFileError:
    return BadFileError(
        f"one record or object of it is over the limit of {MAX_VALUE_LENGTH >> 20} MB. "
        "Write its records as a list, or as JSON Lines, which have no such limit."
    )
