"""Bytes to text, as a stream. Nothing is replaced: a file that does not decode is refused."""

import codecs
import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, TextIO

import pyarrow as pa
import pyarrow.compute as pc
from chardetng_py import EncodingDetector

from loaders.doubts import Doubt, Fix
from loaders.errors import BadFileError
from loaders.formats.numbers import each
from loaders.records import InputFile

WESTERN = "cp1252"

# The detector names encodings as browsers do, which take these for Microsoft's wider forms.
_IN_PYTHON = {"Shift_JIS": "cp932", "EUC-KR": "cp949", "Big5": "cp950", "windows-874": "cp874"}
_ADVICE = "Otherwise save it as CSV UTF-8."
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{2,40}")
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4,}")  # no Western word has so many accents in a row
_EAST_ASIAN = ("cp932", "gb18030", "cp950", "cp949")
_EAST_ASIAN_WORD = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]{2,20}")
# A Latin letter, a dash or a quote, or two letters of any script.
_UTF8_LETTER = re.compile(rb"[\xc3-\xc5][\x80-\xbf]|\xe2\x80|([\xc2-\xef][\x80-\xbf]{1,2}){2}")
_ENOUGH_WORDS = 20  # with fewer, the detector may take Chinese for Russian
_UNSEEN = str.maketrans("\xa0\u202f", "  ", "\0\u200b\ufeff")


@contextmanager
def open_text(file: InputFile) -> Iterator[TextIO]:
    """The file's text, with no byte-order mark and with every kind of line end as a newline."""
    with open_utf8(file) as stream:
        yield io.TextIOWrapper(stream, "utf-8")


@contextmanager
def open_utf8(file: InputFile) -> Iterator[BinaryIO]:
    """The same text as UTF-8, which is how Arrow takes it."""
    if "encoding" not in file.result.asked:
        file.setting("encoding", _encoding(file))
    encoding = file.result.settings["encoding"]
    try:
        with file.open() as raw:
            recoded = pa.transcoding_input_stream(pa.PythonFile(raw, "r"), encoding, "utf-8")
            stream = io.BufferedReader(_Utf8(recoded))
            if stream.peek().startswith(codecs.BOM_UTF8):
                stream.read(len(codecs.BOM_UTF8))
            if stream.peek()[:64].count(0) > 2:  # binary, or UTF-16 with no mark
                raise _not_text(encoding)
            yield stream
    except UnicodeError as error:
        raise _not_text(encoding) from error


def examples(file: InputFile) -> list[str]:
    """A few of its words that are not plain ASCII, by which to judge its encoding."""
    block = _first_not_ascii(file).removeprefix(codecs.BOM_UTF8)
    encoding, words = file.result.settings["encoding"], _WORD.findall(block)
    found = dict.fromkeys(word.decode(encoding, "ignore") for word in words if not word.isascii())
    return list(found)[:3]


def spelt(values: pa.Array) -> pa.Array:
    """Cells as text. Arrow would look up even UTC in a list of zones, which Windows may lack."""
    if pa.types.is_timestamp(values.type) and values.type.tz:
        in_utc = values.cast(pa.timestamp(values.type.unit)).cast(pa.string())
        return pc.binary_join_element_wise(in_utc, "Z", "")
    return values.cast(pa.string())


def may_have(texts: pa.Array, signs: bytes) -> bool:
    """False if no cell has any of these signs. It is many times as quick as a search by cell."""
    data = texts.buffers()[2]
    return data is not None and any(map(data.to_pybytes().__contains__, signs))


def trimmed(texts: pa.Array) -> pa.Array:
    """Text without padding, and null where nothing else is left."""
    plain = pc.ascii_trim(texts, " ") if may_have(texts, b" ") else texts
    if pc.min(lengths := pc.binary_length(plain)).as_py() == 0:
        plain = pc.if_else(pc.equal(lengths, 0), None, plain)
    if not (is_printable := pc.ascii_is_printable(texts)).false_count:
        return plain
    unusual = pc.unique(texts.filter(pc.invert(is_printable))).to_pylist()
    if all(_as_it_looks(text) == text for text in unusual):
        return plain
    others = each(pc.if_else(is_printable, None, texts), _as_it_looks, pa.string())
    return pc.if_else(is_printable, plain, others)


def _as_it_looks(text: str) -> str | None:
    """Names that look the same are one, whichever way their spaces and accents are coded."""
    return unicodedata.normalize("NFC", text.translate(_UNSEEN)).strip() or None


def line_ends(data: bytes) -> int:
    return len(data) - len(data.replace(b"\n", b""))  # in half the time that `count` takes


class _Utf8(io.RawIOBase):
    """Checks the bytes and mends their line ends. Going by way of `str` takes thrice as long."""

    def __init__(self, source: BinaryIO) -> None:
        self._source = source
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._follows_return = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._source.read(min(len(buffer), 1 << 18))
        self._decoder.decode(data, final=not data)
        is_split_pair = self._follows_return and data.startswith(b"\n")
        self._follows_return = data.endswith(b"\r")
        if is_split_pair and not (data := data[1:]):
            return self.readinto(buffer)
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        buffer[: len(data)] = data
        return len(data)


def _encoding(file: InputFile) -> str:
    """Unicode, or else the declared code page, or else the Western one if the detector agrees."""
    declared = file.encoding and codecs.lookup(file.encoding).name
    if not (block := _first_not_ascii(file)):
        return "utf-8" if declared in ("", WESTERN) else declared  # which spares recoding
    if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    detector = EncodingDetector()
    detector.feed(block, last=False)
    guess = detector.guess(tld=None, allow_utf8=True)
    found = codecs.lookup(_IN_PYTHON.get(guess, guess)).name
    if found == "utf-8":
        return found
    if not (declared or "encoding" in file.result.settings):
        # Code pages share letters, so Müller is right whichever of them the detector names.
        for word in dict.fromkeys(_WORD.findall(block)):
            if (theirs := word.decode(found, "replace")) != (
                ours := word.decode(WESTERN, "replace")
            ):
                is_evident = len(set(_OTHER_SCRIPT.findall(block))) >= _ENOUGH_WORDS
                fixes = [
                    Fix(f"If it is in {found}", {"encoding": found}, is_evident=is_evident),
                    Fix(f"If it is in {WESTERN}", {"encoding": WESTERN}),
                    *(() if is_evident else _east_asian(block, found)),
                ]
                cause = f"it has {theirs!r} if in {found}, and {ours!r} if in {WESTERN}."
                raise Doubt(cause, fixes, _ADVICE)
    if "encoding" not in file.result.settings:
        _refuse_utf8_lines(file, declared or WESTERN)
    return declared or WESTERN


def _east_asian(block: bytes, found: str) -> Iterator[Fix]:
    """The detector needs many words to tell these, but they fit little else."""
    for encoding in (name for name in _EAST_ASIAN if name != found):
        with suppress(UnicodeError):
            decoded = codecs.getincrementaldecoder(encoding)().decode(block)
            if word := _EAST_ASIAN_WORD.search(decoded):
                yield Fix(f"If it has {word[0]!r}", {"encoding": encoding})


def _refuse_utf8_lines(file: InputFile, encoding: str) -> None:
    """Files that were joined may differ in encoding, and a code page would garble the UTF-8."""
    if (
        len(b"\xc4\xa3".decode(encoding, "replace")) < 2 or encoding == "cp932"
    ):  # its own pairs may pass for UTF-8
        return
    with file.open() as stream:
        while block := stream.read(1 << 20) + stream.readline(1 << 20):
            for line in block.splitlines() if _UTF8_LETTER.search(block) else ():
                if _UTF8_LETTER.search(line) and line.decode(errors="ignore").encode() == line:
                    raise BadFileError(
                        f"some of its lines are in {encoding}, and others, such as "
                        f"{line.decode()[:60]!r}, in UTF-8. Save it all as CSV UTF-8."
                    )


def _first_not_ascii(file: InputFile) -> bytes:
    """The block that the detector gets. That takes 0.1 s a megabyte, and ASCII tells nothing."""
    with file.open() as stream:
        blocks = iter(lambda: stream.read(1 << 16), b"")
        block = next((each for each in blocks if not each.isascii()), b"")
        return block and block + stream.read(1 << 12)  # in case it ends inside its first character


def _not_text(encoding: str) -> Doubt:
    fix = Fix("If it is in another encoding", {"encoding": "NAME"})
    return Doubt(f"it is not text in {encoding}.", [fix], _ADVICE)
