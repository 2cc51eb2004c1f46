import csv
import io
from contextlib import suppress
from datetime import date, datetime, time
from unittest.mock import patch

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loaders.errors import BadFileError
from loaders.formats import delimited, layout, rows
from loaders.records import Column, InputFile, Need, RawTable, Reject
from loaders.sources import source

TRIPS = RawTable(
    "trips",
    (
        Column("trip_date", "date", ("FL_DATE",), parts=(("Year",), ("Month",), ("Day",))),
        Column("code", "varchar", ("UniqueCode", "OldCode")),
        Column("city", "varchar"),
        Column("leaves", "integer", spelling="clock"),
        Column("delay", "double"),
    ),
    (Need("trip date", ("trip_date",), "Select it."),),
)
HEADER = "FL_DATE,CODE,CITY,LEAVES,DELAY\n"
LINE = '2021-02-13,0005,"Portland, OR",0705,1.50\n'
CLEAN = HEADER + LINE + "2021-02-01,NA,Mayagüez,2400,\n"
ROWS = [
    (date(2021, 2, 13), "0005", "Portland, OR", 705, 1.5),
    (date(2021, 2, 1), "NA", "Mayagüez", 2400, None),
]


def file_of(content):
    return InputFile("table.csv", content.encode() if isinstance(content, str) else content)


def read(content, table=TRIPS, **options):
    """The rows by line number, and the rejects."""
    batches = list(delimited.read(file_of(content), table, **options))
    loaded = [row for batch in batches for row in batch.rows.to_pylist()]
    by_line = {row.pop("line_number"): row for row in loaded}
    assert len(by_line) == len(loaded)
    rejects = [reject for batch in batches for reject in batch.rejects]
    return {line: tuple(row.values()) for line, row in by_line.items()}, rejects


def resaved(change=lambda cells: cells, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(map(change, csv.reader(io.StringIO(CLEAN))))
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, sheet_rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in sheet_rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


SHEET = [
    ["Trips"],
    [],
    [None, *HEADER.strip().split(",")],
    [None, datetime(2021, 2, 13), "0005", "Portland, OR", time(7, 5), 1.5],
    [None, date(2021, 2, 1), "NA", "Mayagüez", 2400, None],
]
SAVED = {
    "clean": CLEAN,
    "semicolons": resaved(delimiter=";").replace("1.50", "1,5"),
    "tabs": resaved(delimiter="\t"),
    "tabs and decimal commas": resaved(delimiter="\t").replace("1.50", "1,5"),
    "quoted decimal commas": CLEAN.replace("1.50", '"1,5"'),
    "sep line": "sep=^\r\n" + resaved(delimiter="^"),
    "all quoted": resaved(quoting=csv.QUOTE_ALL),
    **{name: CLEAN.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"]},
    "mixed line ends": CLEAN.replace("\n", "\r", 1).replace("\n", "\r\n", 1),
    "no last line end": CLEAN.rstrip(),
    "titles": "Trips, by city\nSaved,2021-03-01,,,\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", '\n,,,,\n\n  \n"", ,,,\n'),
    "only a row of commas": CLEAN + ",,,,\n",
    "recased headers": CLEAN.replace(HEADER, " Fl Date ,code,City.,leaves,Delay\n"),
    "padded cells": resaved(quoting=csv.QUOTE_ALL).replace('","', ' ", "'),
    "reordered and added": resaved(lambda cells: ["note", *reversed(cells)]),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "trailing comma on the header": CLEAN.replace("\n", ",\n", 1),
    "trailing commas on the rows": HEADER + CLEAN.removeprefix(HEADER).replace("\n", ",\n"),
    "US Excel": CLEAN.replace("2021-02-13", "2/13/21").replace("2021-02-01", "2/1/21"),
    "German Excel": CLEAN.replace("2021-02-13", "13.02.2021").replace("2021-02-01", "01.02.2021"),
    "day counts": CLEAN.replace("2021-02-13", "44240").replace("0705", "705"),
    "R's missing value": CLEAN.replace("2400,", "2400,NA"),
    "xlsx": workbook(notes=[["Saved by hand"]], trips=SHEET),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them_give_the_clean_rows(name):
    loaded, rejects = read(SAVED[name])
    assert (list(loaded.values()), rejects) == (ROWS, [])


@pytest.mark.parametrize("name", ["semicolons", "sep line", "utf-16", "titles", "blank rows"])
def test_any_table_gives_its_cells_under_its_own_headers(name):
    table = delimited.cells(file_of(SAVED[name]))
    assert table.headers == HEADER.strip().split(",")
    assert [row.cells[1:3] for row in table.rows] == [["0005", "Portland, OR"], ["NA", "Mayagüez"]]
    assert table.decimal_comma is (name == "semicolons")


@pytest.mark.parametrize(
    ("content", "headers", "count"),
    [
        ("2024-01-01,5\n2024-01-02,6\n", ["key0", "key1"], 2),
        ("1,5;2,5\n3,5;4,5\n", ["key0", "key1"], 2),
        ('d1,5,"a;b"\n', ["key0", "key1", "key2"], 1),
        (",value\n0,5\n", ["key0", "value"], 1),
        ("a,a,\n1,2,3\n", ["a", "a_1", "key2"], 1),
        ("Log,\n\ntime,value\n10:00,5\n", ["time", "value"], 1),
        ("value\n5\n", ["value"], 1),
        (workbook(notes=[["Saved by hand"]], data=[["a", "b"], [1, 2]]), ["a", "b"], 1),
    ],
    ids=range(8),
)
def test_headers_of_an_undeclared_table(content, headers, count):
    table = delimited.cells(file_of(content))
    assert (table.headers, len(list(table.rows))) == (headers, count)


def test_line_numbers_are_physical():
    content = "Title\n" + HEADER + "\n" + LINE.replace(" OR", "\nOR") + "# lap 1\n" + LINE
    loaded, rejects = read(content, comment="#")
    assert ([*loaded], loaded[4][2], rejects) == ([4, 7], "Portland,\nOR", [])
    assert [*read(SAVED["xlsx"])[0]] == [4, 5]


def test_best_alias_wins_and_absent_columns_are_left_out():
    [batch] = delimited.read(file_of("OldCode,UniqueCode,FL_DATE\nPA,PA (1),2021-02-01\n"), TRIPS)
    assert batch.rows.to_pylist() == [
        {"line_number": 2, "trip_date": date(2021, 2, 1), "code": "PA (1)"}
    ]


def test_date_from_year_month_and_day():
    loaded, rejects = read("Day,Month,Year\n1,2,2021\n30,2,2021\n,2,2021\n")
    assert loaded == {2: (date(2021, 2, 1),)}
    assert [reject.reason for reject in rejects] == [
        "Year/Month/Day is '2021/2/30', not a date",
        "no trip date",
    ]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("2021-02-13,A,B,0705,soon", "DELAY is 'soon', not a number"),
        ("2021-02-13,A,B,0775,1", "LEAVES is '0775', not a time of day from 0000 to 2400"),
        (",A,B,0705,1", "no trip date"),
        ("2021-02-13,A,B,0705", "4 fields where a row has 5"),
        ("2021-02-13,A,Portland, OR,0705,", "6 fields where a row has 5"),
        ('2021-02-13,A,"B,0705,1', "a quote is opened and never closed"),
        ('2021-02-13,A,B,0705,"1', "a quote is opened and never closed"),
    ],
)
@pytest.mark.parametrize("after", [0, 2])
def test_a_bad_line_costs_only_itself(line, reason, after):
    loaded, rejects = read(HEADER + LINE * 2 + line + "\n" + LINE * after)
    assert list(loaded.values()) == [ROWS[0]] * (2 + after)
    assert rejects == [Reject(4, reason, line)]


def test_two_stray_quotes_do_not_join_their_rows():
    loaded, rejects = read(
        HEADER + '2021-02-13,"A,B,1,1\n2021-02-14,C,D,2,2\n2021-02-15,E",F,3,3\n'
    )
    assert ([*loaded], [reject.line_number for reject in rejects]) == ([3, 4], [2])


def test_a_row_that_lost_a_field_does_not_borrow_the_trailing_comma():
    _, rejects = read((HEADER + LINE * 2 + "2021-02-13,A,705,1\n").replace("\n", ",\n"))
    assert [reject.line_number for reject in rejects] == [4]


def test_rows_above_the_header_are_not_taken_for_titles():
    assert read(LINE + CLEAN)[1] == [Reject(1, "a row above the header", LINE.strip())]


@pytest.mark.parametrize("missing", range(2, 5))
def test_last_line_cut_inside_its_last_value(missing):
    loaded, [reject] = read(HEADER + LINE * 5 + LINE[:-missing])
    assert len(loaded) == 5
    assert "cut short" in reject.reason


def test_last_value_of_no_fixed_form_is_not_taken_for_cut():
    assert read(HEADER + LINE.replace("1.50", "1.25") * 5 + LINE.replace("1.50\n", "2"))[1] == []


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(rows, "BLOCK_LENGTH", 200)
    monkeypatch.setattr(layout, "HEAD_ROWS", 3)


@pytest.mark.usefixtures("small_blocks")
def test_late_evidence_settles_the_whole_file():
    early = "1/2/2021;A;B;705;1.234\n" * 50
    loaded, rejects = read(HEADER.replace(",", ";") + early + "13/2/2021;A;B;705;0,5\n")
    assert (loaded[2], rejects) == ((date(2021, 2, 1), "A", "B", 705, 1234), [])


@pytest.mark.usefixtures("small_blocks")
def test_a_cell_of_several_lines_may_cross_blocks():
    loaded, rejects = read(HEADER + '2021-02-13,A,"one\ntwo\nthree",705,1\n' * 40)
    assert ([*loaded], rejects) == (list(range(2, 122, 3)), [])


def test_one_late_byte_of_windows_1252():
    loaded, _ = read((HEADER + LINE * 30_000 + CLEAN.removeprefix(HEADER)).encode("cp1252"))
    assert loaded[30_003] == ROWS[1]


def test_a_cut_inside_a_character_does_not_garble_the_rest():
    loaded, rejects = read(CLEAN.encode() + "2021-02-01,NA,Mayagü".encode()[:-1])
    assert (list(loaded.values()), len(rejects)) == (ROWS, 1)


def test_the_month_column_settles_day_and_month():
    assert read("Month,FL_DATE\n2,1/2/2021\n")[0] == {2: (date(2021, 2, 1),)}


REFUSED = {
    "it is empty": b"\xef\xbb\xbf\r\n,,\r\n",
    "not text": bytes(range(256)) * 4,
    "XML or HTML": "<!DOCTYPE html>\n<html></html>",
    "JSON": '[{"FL_DATE": "2021-02-01"}]',
    "no trip date. Select it.": "CODE,CITY\nA,B\n",
    "FILEMART_DATE_ORDER": HEADER + "1/2/2021,A,B,705,1\n",
    "decimals or thousands": "FL_DATE;DELAY\n2021-02-01;1.234\n2021-02-01;567\n",
    "line 4 is over the limit": CLEAN + "x" * (rows.MAX_LINE_LENGTH + 9),
    "16,384 fields": "a," * 20_000,
    "not a readable workbook": SAVED["xlsx"][:-100],
    "several sheets": workbook(january=SHEET, february=SHEET),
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
        st.sampled_from([b"", b'"', b'""', b",", b";", b"\n", b"\r", b"\0", b"\xe4", b"/", b" "]),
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
        if (text := line.decode("latin-1") + "\n") in sound:
            assert loaded[number][1] == text.split(",")[1]
        elif line.strip(b'", '):
            assert number in loaded or number in rejected or in_open_cell
        if number in loaded or in_open_cell:
            in_open_cell = (number not in loaded and in_open_cell) != (line.count(b'"') % 2 == 1)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.sampled_from(list(SAVED)), DAMAGE, st.booleans())
def test_damage_anywhere_raises_only_bad_file_errors(name, damage, header_optional):
    content = damaged(file_of(SAVED[name]).content, damage)
    with suppress(BadFileError):
        read(content, header_optional=header_optional)
    with suppress(BadFileError):
        table = delimited.cells(file_of(content))
        for row in table.rows:
            assert isinstance(row, Reject) or len(row.cells) == len(table.headers)


def test_real_files_give_what_the_csv_module_gives(real_data):
    paths = sorted(real_data.glob("flights/allfields_*.csv"))
    assert paths
    for path in paths:
        [batch] = delimited.read(InputFile(path.name, path), source("flights", "on_time"))
        with path.open(encoding="cp1252", newline="") as stream:
            expected = list(csv.DictReader(stream))
        assert batch.rows["tail_number"].to_pylist() == [r["TAIL_NUM"] or None for r in expected]
        assert batch.rows["arr_delay"].to_pylist() == [
            float(row["ARR_DELAY"]) if row["ARR_DELAY"] else None for row in expected
        ]
