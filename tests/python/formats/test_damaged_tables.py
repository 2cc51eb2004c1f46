import io
import zipfile
from contextlib import suppress
from datetime import datetime
from unittest.mock import patch

import pytest
from harness import zipped
from hypothesis import given, settings
from hypothesis import strategies as st
from saved_tables import CLEAN, HEADER, LINE, SAVED, SHEET, file_of, read, undeclared, workbook

from loaders.errors import BadFileError
from loaders.formats.tabular import rows
from loaders.records import Reject

REFUSED = {
    "it is empty": b"\xef\xbb\xbf\r\n,,\r\n",
    "not text": bytes(range(256)) * 4,
    "XML or HTML": "<!DOCTYPE html>\n<html></html>",
    "a PDF": "%PDF-1.7\n",
    "no trip date. Select it.": "CODE,CITY\nA,B\n",
    "FILEMART_DATE_ORDER": HEADER + "1/2/2021,A,B,705,1\n",
    "columns 2 and 3 are both headed DELAY": "FL_DATE,DELAY (min),Delay (h)\n2021-02-01,60,1\n",
    "line 4 is the header of another table": CLEAN + "FL_DATE,CODE,CITY,DELAY,LEAVES\n" + LINE,
    "may have swapped day and month": workbook(
        trips=[["FL_DATE", "CODE"], [datetime(2021, 1, 2), "A"], ["2/13/2021", "A"]]
    ),
    "line 4 is over the limit": CLEAN + "x" * (rows.MAX_LINE_LENGTH + 9),
    "16,384 fields": "a," * 20_000,
    "over the limit of 16,384": CLEAN.replace("\n", "," * 20_000 + "\n", 1),
    "not a readable workbook": SAVED["xlsx"][:-100],
    "reaches to cell XFD9000": workbook(stray=[*SHEET, *[[]] * 8994, {"XFD": 1}]),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_is_refused_with_its_cause(cause, monkeypatch):
    monkeypatch.delenv("FILEMART_DATE_ORDER", raising=False)
    with pytest.raises(BadFileError, match=cause):
        read(REFUSED[cause])


DAMAGE = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 12),
        st.sampled_from([b"", b'"', b'""', b",", b";", b"\n", b"\r", b"\0", b"x", b"/", b" "]),
    ),
    max_size=5,
)


def damaged(content, damage):
    for where, cut, added in damage:
        at = int(where * len(content))
        content = content[:at] + added + content[at + cut :]
    return content


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(DAMAGE, st.sampled_from([150, 10_000]))
def test_every_line_of_a_damaged_file_is_loaded_or_rejected(damage, block_length):
    sound = [LINE.replace("0005", f"c{number}") for number in range(12)]
    content = HEADER.encode() + damaged("".join(sound).encode(), damage)
    with patch.object(rows, "BLOCK_LENGTH", block_length):
        loaded, rejects = read(content)
    rejected = {
        reject.line_number + offset
        for reject in rejects
        for offset in range(reject.raw_text.count("\n") + 1)
    }
    assert rejected.isdisjoint(loaded)
    in_open_cell = False
    for number, line in enumerate(content.splitlines()[1:], 2):
        if (whole := line.decode("latin-1") + "\n") in sound:
            assert loaded[number][1] == whole.split(",")[1]
        elif line.strip(b'", '):
            assert number in loaded or number in rejected or in_open_cell
        if number in loaded or in_open_cell:
            in_open_cell = (number not in loaded and in_open_cell) != (line.count(b'"') % 2 == 1)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.sampled_from(list(SAVED)), DAMAGE, st.booleans())
def test_damage_anywhere_raises_only_bad_file_errors(name, damage, has_header):
    content = damaged(file_of(SAVED[name]).content, damage)
    with suppress(BadFileError):
        read(content, header=has_header)
    with suppress(BadFileError):
        headers, found = undeclared(file_of(content))
        assert all(isinstance(row, Reject) or len(row.cells) == len(headers) for row in found)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.floats(0, 1), st.sampled_from([b"", b"0", b"9999999", b"e99", b"ZZ", b"-", b"<"]))
def test_damage_inside_a_workbook_raises_only_bad_file_errors(where, added):
    with zipfile.ZipFile(io.BytesIO(SAVED["xlsx"])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet3.xml"
    parts[sheet] = damaged(parts[sheet], [(where, 1, added)])
    with suppress(BadFileError):
        loaded, rejects = read(zipped(parts))
        assert len(loaded) + len(rejects) <= len(SHEET)
